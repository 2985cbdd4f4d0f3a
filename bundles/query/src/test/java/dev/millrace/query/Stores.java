package dev.millrace.query;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.fixtures.Recordings;
import dev.millrace.store.MemoryStore;
import java.util.List;

/** Makes the recording that a test queries. */
final class Stores {
  private Stores() {}

  /** Stores each message in a commit of its own. */
  static StoreView of(List<? extends Message> messages) {
    MemoryStore store = new MemoryStore();
    try (StoreWriter writer = store.openWriter()) {
      messages.forEach(message -> writer.write(List.of(message)));
    }
    return store.snapshot().store(Recordings.STORE);
  }
}
