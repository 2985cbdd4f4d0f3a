package dev.millrace.chunk.error;

/** Data is beyond one of the {@link Limits}, and was refused before memory was spent on it. */
public final class LimitExceededException extends MillraceException {
  /**
   * Makes a message such as "the size of a message is 12 bytes, above the limit of 10 bytes".
   *
   * @param what the quantity, as the subject of the message. The numbers are shown as bytes if this
   *     contains the word "size", or is "its length".
   * @param found the quantity's value, which is read as unsigned
   */
  public LimitExceededException(String what, long found, long limit) {
    super(
        what
            + " is "
            + Long.toUnsignedString(found)
            + unitOf(what)
            + ", above the limit of "
            + limit
            + unitOf(what));
  }

  private static String unitOf(String what) {
    return what.contains("size") || what.equals("its length") ? " bytes" : "";
  }
}
