package dev.millrace.internal.hub;

import dev.millrace.chunk.error.MillraceException;

/** A hub refuses something because it has reached one of its limits. */
public final class HubFullException extends MillraceException {
  public HubFullException(String message) {
    super(message);
  }
}
