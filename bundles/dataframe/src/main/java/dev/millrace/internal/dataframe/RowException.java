package dev.millrace.internal.dataframe;

import dev.millrace.chunk.error.MillraceException;

/** One row of a batch cannot be converted. */
final class RowException extends MillraceException {
  /** From 0, within its batch. */
  final int row;

  RowException(int row, String cause) {
    super(cause);
    this.row = row;
  }
}
