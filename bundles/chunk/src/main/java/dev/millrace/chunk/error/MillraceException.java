package dev.millrace.chunk.error;

import org.jspecify.annotations.Nullable;

/** A failure that is no bug. Its message is complete enough to show to a user by itself. */
public abstract class MillraceException extends RuntimeException {
  protected MillraceException(String message) {
    super(message);
  }

  protected MillraceException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
