package dev.millrace.chunk.error;

/** Data breaks a rule of its format. */
public final class MalformedDataException extends MillraceException {
  public MalformedDataException(String message) {
    super(message);
  }
}
