package dev.millrace.internal.hub;

import dev.millrace.chunk.error.MillraceException;

/** A hub cannot start, cannot be reached, or refuses a request. */
public final class HubException extends MillraceException {
  private final boolean misuse;

  public HubException(String message, boolean misuse) {
    super(message);
    this.misuse = misuse;
  }

  /** Whether the request is at fault. */
  public boolean isMisuse() {
    return misuse;
  }
}
