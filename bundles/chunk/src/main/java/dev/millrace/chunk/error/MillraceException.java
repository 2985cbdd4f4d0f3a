package dev.millrace.chunk.error;

import org.jspecify.annotations.Nullable;

/**
 * A failure that is not a bug, such as bad input. The message is complete enough to show to a user
 * without a stack trace.
 */
public abstract class MillraceException extends RuntimeException {
  protected MillraceException(String message) {
    super(message);
  }

  protected MillraceException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
