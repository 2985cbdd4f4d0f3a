package dev.millrace.api.store;

import dev.millrace.chunk.error.MillraceException;

/** The data does not fit in memory. What was committed before is intact. */
public final class StoreFullException extends MillraceException {
  public StoreFullException(long storedBytes) {
    super(
        "the data does not fit in memory: the store holds %d MB of a Java heap of %d MB"
            .formatted(storedBytes / 1_000_000, Runtime.getRuntime().maxMemory() / 1_000_000));
  }
}
