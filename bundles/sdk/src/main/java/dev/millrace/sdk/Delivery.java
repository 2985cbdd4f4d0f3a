package dev.millrace.sdk;

/** The result of {@link Recording#flush}, listed from the best to the worst. */
public enum Delivery {
  /** All data is synced to disk, in a file or in a hub's journal. */
  DURABLE,
  /** All data has arrived, but may be only in memory, as in Rerun or in a hub without a journal. */
  RECEIVED,
  /**
   * Some of the data that was logged since the last flush will never arrive, because it was refused
   * or dropped, or because a sink has failed.
   */
  REFUSED,
  /** A sink did not answer in time. After a flush, the SDK goes on trying to deliver the data. */
  TIMED_OUT
}
