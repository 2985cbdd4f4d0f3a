package dev.millrace.chunk.error;

/** What one message may hold. Each is far above real use, and bounds what bad input can cost. */
public final class Limits {
  /** Bytes of one message, compressed and uncompressed. */
  public static final int MESSAGE_BYTES = 1 << 30;

  /** Levels of one Arrow type. */
  public static final int NESTING = 64;

  /** Columns of one chunk. */
  public static final int COLUMNS = 1 << 14;

  /** Fields of one schema, nested ones included. A footer has one for every column of a store. */
  public static final int FIELDS = 1 << 22;

  private Limits() {}

  /** Returns {@code found}, read as unsigned, if it is within the limit. */
  public static int check(String what, long found, int limit) {
    if (found < 0 || found > limit) {
      throw new LimitExceededException(what, found, limit);
    }
    return (int) found;
  }
}
