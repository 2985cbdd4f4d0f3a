package dev.millrace.chunk.arrow;

/**
 * How a type's values are arranged in buffers. The code that copies and checks columns has a case
 * for each layout, and not for each type.
 */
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
