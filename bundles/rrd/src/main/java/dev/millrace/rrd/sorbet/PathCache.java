package dev.millrace.rrd.sorbet;

import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.ipc.Flat;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gives the same object for an entity that it has seen lately. Every later step looks the entity
 * up, and finds a path that is hashed already and in the processor's cache. For one thread.
 */
final class PathCache {
  private static final int SLOTS = 4096;
  private static final int MAX_BYTES = 256;

  private final byte[][] texts = new byte[SLOTS][];
  private final @Nullable EntityPath[] paths = new EntityPath[SLOTS];

  EntityPath path(byte[] bytes, int at, int length) {
    int hash = 0;
    for (int i = 0; i < Math.min(length, MAX_BYTES); i++) {
      hash = hash * 31 + bytes[at + i];
    }
    int slot = (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(SLOTS - 1);
    EntityPath path = paths[slot];
    if (path == null
        || !Arrays.equals(bytes, at, at + length, texts[slot], 0, texts[slot].length)) {
      path = EntityPath.parse(Flat.text(bytes, at, length));
      if (length <= MAX_BYTES) {
        texts[slot] = Arrays.copyOfRange(bytes, at, at + length);
        paths[slot] = path;
      }
    }
    return path;
  }
}
