package dev.millrace.internal.hub;

import dev.millrace.chunk.error.MillraceException;

/** A hub cannot start, cannot be reached, or refuses a request. */
public final class HubException extends MillraceException {
  private final boolean misuse;

  public HubException(String message, boolean misuse) {
    super(message);
    this.misuse = misuse;
  }

  /** Whether the request was wrong, as opposed to the hub or the network having failed. */
  public boolean isMisuse() {
    return misuse;
  }
}
