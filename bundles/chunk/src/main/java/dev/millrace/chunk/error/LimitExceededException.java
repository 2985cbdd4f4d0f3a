package dev.millrace.chunk.error;

/** Data is beyond one of the {@link Limits}, and was refused before memory was spent on it. */
public final class LimitExceededException extends MillraceException {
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
