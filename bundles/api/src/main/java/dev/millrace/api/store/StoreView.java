package dev.millrace.api.store;

import dev.millrace.chunk.Chunk;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** One recording or blueprint in a {@link Snapshot}. */
@ProviderType
public interface StoreView extends ChunkSource {
  /** The heap that its data and indexes take. */
  long bytes();

  /**
   * The rows that were committed after a cursor and are still stored, as compacted chunks, static
   * ones first. Following the cursors through later snapshots gives each retained row once.
   *
   * @param cursor 0, or the cursor of an earlier answer
   * @param maxBytes bounds the Arrow bytes, but a commit is never split and at least one is given
   */
  Changes after(long cursor, long maxBytes);

  /**
   * Rows of consecutive commits.
   *
   * @param cursor where to go on from; the snapshot's commit if nothing is left
   */
  record Changes(List<Chunk> chunks, long cursor) {}
}
