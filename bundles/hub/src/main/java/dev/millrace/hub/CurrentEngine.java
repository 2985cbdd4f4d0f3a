package dev.millrace.hub;

import dev.millrace.api.ingest.IngestClosedException;
import org.jspecify.annotations.Nullable;

/**
 * Holds the {@link Engine} that is in service. Callers wait here while there is none, which
 * includes the time that a new one takes to load.
 */
final class CurrentEngine {
  private @Nullable Engine engine;
  private boolean closed;

  synchronized void set(@Nullable Engine ready) {
    engine = ready;
    notifyAll();
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  synchronized @Nullable Engine current() {
    return engine;
  }

  Engine await() throws InterruptedException {
    return awaitOtherThan(null);
  }

  /** Fails with an {@link IngestClosedException} if the hub stops first. */
  synchronized Engine awaitOtherThan(@Nullable Engine gone) throws InterruptedException {
    while (engine == null || engine.equals(gone)) {
      if (closed) {
        throw new IngestClosedException();
      }
      wait();
    }
    return engine;
  }
}
