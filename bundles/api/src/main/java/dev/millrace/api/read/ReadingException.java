package dev.millrace.api.read;

import dev.millrace.chunk.error.MillraceException;

/** A reading cannot go on: it was closed, or it needs more memory than it may have. */
public final class ReadingException extends MillraceException {
  public ReadingException(String message) {
    super(message);
  }
}
