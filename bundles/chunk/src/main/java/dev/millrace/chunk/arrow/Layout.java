package dev.millrace.chunk.arrow;

/** How a type's values lie in buffers. The kernels know these, and no single type. */
enum Layout {
  NULL,
  BITS,
  FIXED,
  BINARY,
  VIEW,
  LIST,
  LIST_VIEW,
  FIXED_LIST,
  STRUCT,
  SPARSE_UNION,
  DENSE_UNION,
  DICTIONARY,
  RUN_ENDS;

  boolean hasValidity() {
    return this != NULL && this != SPARSE_UNION && this != DENSE_UNION && this != RUN_ENDS;
  }
}
