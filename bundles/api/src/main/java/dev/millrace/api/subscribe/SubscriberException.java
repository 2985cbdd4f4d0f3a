package dev.millrace.api.subscribe;

import dev.millrace.chunk.error.MillraceException;

/** A subscriber cannot do what was asked of it. */
public final class SubscriberException extends MillraceException {
  private final boolean misuse;

  public SubscriberException(String name, String problem, boolean misuse) {
    super("subscriber '" + name + "' " + problem);
    this.misuse = misuse;
  }

  /** Whether the request is at fault, and not the subscriber. */
  public boolean isMisuse() {
    return misuse;
  }
}
