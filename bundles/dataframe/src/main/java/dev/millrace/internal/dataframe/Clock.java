package dev.millrace.internal.dataframe;

/**
 * Changes an index's times in a way that depends on the rows before them. For one thread, which
 * gives it every row in order.
 */
interface Clock {
  /**
   * Takes a time that is not null.
   *
   * @param row counted from 1
   * @throws MalformedDataException if the table is ambiguous, with the row in its message
   * @throws DateTimeException if no clock shows this time
   */
  long adjust(long time, long row);

  /** Called after the last row. */
  default void finish() {}
}
