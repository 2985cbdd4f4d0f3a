package dev.millrace.chunk.arrow;

/** The Arrow types, without their parameters. */
public enum TypeKind {
  NULL(Layout.NULL, 0),
  BOOL(Layout.BITS, 0),
  INT8(Layout.FIXED, 1),
  INT16(Layout.FIXED, 2),
  INT32(Layout.FIXED, 4),
  INT64(Layout.FIXED, 8),
  UINT8(Layout.FIXED, 1),
  UINT16(Layout.FIXED, 2),
  UINT32(Layout.FIXED, 4),
  UINT64(Layout.FIXED, 8),
  FLOAT16(Layout.FIXED, 2),
  FLOAT32(Layout.FIXED, 4),
  FLOAT64(Layout.FIXED, 8),
  DECIMAL(Layout.FIXED, -1),
  DATE32(Layout.FIXED, 4),
  DATE64(Layout.FIXED, 8),
  TIME(Layout.FIXED, -1),
  TIMESTAMP(Layout.FIXED, -1),
  DURATION(Layout.FIXED, -1),
  INTERVAL_MONTHS(Layout.FIXED, 4),
  INTERVAL_DAY_TIME(Layout.FIXED, 8),
  INTERVAL_MONTH_DAY_NANO(Layout.FIXED, 16),
  FIXED_BINARY(Layout.FIXED, -1),
  BINARY(Layout.BINARY, 4),
  UTF8(Layout.BINARY, 4),
  LARGE_BINARY(Layout.BINARY, 8),
  LARGE_UTF8(Layout.BINARY, 8),
  BINARY_VIEW(Layout.VIEW, 16),
  UTF8_VIEW(Layout.VIEW, 16),
  LIST(Layout.LIST, -1),
  LARGE_LIST(Layout.LIST, -1),
  MAP(Layout.LIST, -1),
  LIST_VIEW(Layout.LIST_VIEW, -1),
  LARGE_LIST_VIEW(Layout.LIST_VIEW, -1),
  FIXED_LIST(Layout.FIXED_LIST, -1),
  STRUCT(Layout.STRUCT, -1),
  SPARSE_UNION(Layout.SPARSE_UNION, -1),
  DENSE_UNION(Layout.DENSE_UNION, -1),
  DICTIONARY(Layout.DICTIONARY, -1),
  RUN_END_ENCODED(Layout.RUN_ENDS, -1);

  final Layout layout;

  /** Bytes per value or offset, or -1 for the kinds that take parameters. */
  final int width;

  TypeKind(Layout layout, int width) {
    this.layout = layout;
    this.width = width;
  }

  public boolean isInteger() {
    return compareTo(INT8) >= 0 && compareTo(UINT64) <= 0;
  }

  public boolean isUnsigned() {
    return compareTo(UINT8) >= 0 && compareTo(UINT64) <= 0;
  }

  public boolean isFloat() {
    return this == FLOAT16 || this == FLOAT32 || this == FLOAT64;
  }

  public boolean isText() {
    return this == UTF8 || this == LARGE_UTF8 || this == UTF8_VIEW;
  }
}
