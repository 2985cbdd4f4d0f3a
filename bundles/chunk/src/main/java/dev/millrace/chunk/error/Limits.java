package dev.millrace.chunk.error;

/**
 * The limits on what one message may hold. Each is far above real use, and bounds the memory and
 * time that bad input can cost.
 */
public final class Limits {
  /** The most bytes of one message, whether compressed or not. */
  public static final int MESSAGE_BYTES = 1 << 30;

  /** The most levels of nesting in one Arrow type. */
  public static final int NESTING = 64;

  /** The most columns of one chunk. */
  public static final int COLUMNS = 1 << 14;

  /**
   * The most fields of one schema, including nested ones. This is large because a file's footer has
   * a field for every column of a recording.
   */
  public static final int FIELDS = 1 << 22;

  private Limits() {}

  /**
   * Returns {@code found}, read as unsigned, if it is within the limit.
   *
   * @param what names the quantity in the error message
   * @throws LimitExceededException if the value is above the limit
   */
  public static int check(String what, long found, int limit) {
    if (found < 0 || found > limit) {
      throw new LimitExceededException(what, found, limit);
    }
    return (int) found;
  }
}
