package dev.millrace.rrd.sorbet;

import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.internal.ipc.Flat;
import dev.millrace.internal.ipc.IpcReader;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Recognises schemas that it has parsed before, which are most of a small message.
 *
 * <p>Whole schemas never repeat, because their metadata has the chunk's id. But a FlatBuffer is
 * built back to front, and writers add the fields first. So the bytes from the vector of fields to
 * the end describe the fields and nothing else, and they are the key. A schema whose fields reach
 * outside those bytes is parsed each time. For one thread.
 */
final class LayoutCache {
  private static final int SLOTS = 4096;
  private static final int PROBES = 4;
  private static final long MAX_KEY_BYTES = 8 << 20;

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Entry(int hash, int version, byte[] key, ChunkLayout layout) {}

  private final @Nullable Entry[] entries = new Entry[SLOTS];
  private final CRC32C checksum = new CRC32C();
  private long keyBytes;

  ChunkLayout layout(IpcReader stream, int version) {
    Flat flat = stream.schemaFlat();
    int from = stream.fieldsVector();
    if (from == Flat.ABSENT) {
      throw new MalformedDataException("the Arrow schema has no fields");
    }
    checksum.reset();
    checksum.update(flat.bytes(), from, flat.end() - from);
    int hash = (int) checksum.getValue();
    int slot = 0;
    for (int probe = 0; probe < PROBES; probe++) {
      slot = (hash + probe) & (SLOTS - 1);
      Entry entry = entries[slot];
      if (entry == null) {
        break;
      }
      if (entry.hash == hash
          && entry.version == version
          && Arrays.equals(entry.key, 0, entry.key.length, flat.bytes(), from, flat.end())) {
        return entry.layout;
      }
    }
    return parse(stream, version, hash, slot);
  }

  private ChunkLayout parse(IpcReader stream, int version, int hash, int slot) {
    Flat flat = stream.schemaFlat();
    int from = stream.fieldsVector();
    flat.watch();
    ChunkLayout layout = new ChunkLayout(stream.readFields(from), version);
    if (!flat.reachedBefore(from)) {
      if (keyBytes > MAX_KEY_BYTES) {
        Arrays.fill(entries, null);
        keyBytes = 0;
      }
      keyBytes += flat.end() - from;
      entries[slot] =
          new Entry(hash, version, Arrays.copyOfRange(flat.bytes(), from, flat.end()), layout);
    }
    return layout;
  }
}
