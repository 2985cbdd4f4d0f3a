package dev.millrace.internal.read;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.EntityPath;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows and bytes of one part of a recording.
 *
 * @param withStatic the entities that have static data
 */
public record Totals(long temporalRows, long bytes, List<EntityPath> withStatic) {
  /** A source that knows its totals without going through its chunks. */
  public interface Known {
    Totals totals();
  }

  /**
   * Asks the source if it knows them, and otherwise goes through its chunks without loading any.
   */
  public static Totals of(ChunkSource source) {
    if (source instanceof Known known) {
      return known.totals();
    }
    long rows = 0;
    long bytes = 0;
    List<EntityPath> withStatic = new ArrayList<>();
    for (EntityPath entity : source.entities()) {
      boolean hasStatic = false;
      for (ChunkHandle chunk : source.chunks(entity)) {
        hasStatic |= chunk.schema().isStatic();
        rows += chunk.schema().isStatic() ? 0 : chunk.rowCount();
        bytes += chunk.bytes();
      }
      if (hasStatic) {
        withStatic.add(entity);
      }
    }
    return new Totals(rows, bytes, withStatic);
  }
}
