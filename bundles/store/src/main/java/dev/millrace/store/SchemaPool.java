package dev.millrace.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.arrow.Footprint;
import java.util.HashMap;
import java.util.Map;

/** Keeps one instance of each schema in use, so that thousands of entities pay for it once. */
final class SchemaPool {
  private static final long ENTRY_BYTES = Footprint.object(3, 4) + Footprint.object(1, 4) + 8;

  private static final class Entry {
    final ChunkSchema schema;
    int users;

    Entry(ChunkSchema schema) {
      this.schema = schema;
    }
  }

  private Map<ChunkSchema, Entry> entries = new HashMap<>();
  private long bytes;

  synchronized ChunkSchema acquire(ChunkSchema schema) {
    Entry entry = entries.get(schema);
    if (entry == null) {
      entry = new Entry(schema);
      entries.put(schema, entry);
      bytes += ENTRY_BYTES + schema.heapBytes();
    }
    entry.users++;
    return entry.schema;
  }

  synchronized void release(ChunkSchema schema) {
    if (--requireNonNull(entries.get(schema)).users == 0) {
      entries.remove(schema);
      bytes -= ENTRY_BYTES + schema.heapBytes();
      // A HashMap never gives its table back.
      entries = entries.isEmpty() ? new HashMap<>() : entries;
    }
  }

  synchronized long heapBytes() {
    return bytes;
  }
}
