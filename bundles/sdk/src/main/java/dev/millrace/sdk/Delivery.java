package dev.millrace.sdk;

/** What a flush found, from the best to the worst. */
public enum Delivery {
  /** All is synced to a disk: in a file, or in a hub's journal. */
  DURABLE,
  /** All has arrived, but may be in memory alone, as in Rerun or in a hub without a journal. */
  RECEIVED,
  /**
   * Something since the last flush will never arrive: it was refused or dropped, or its sink has
   * failed.
   */
  REFUSED,
  /** A sink has not answered yet. The data is still on its way. */
  TIMED_OUT
}
