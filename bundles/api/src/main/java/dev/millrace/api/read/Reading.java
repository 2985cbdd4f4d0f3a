package dev.millrace.api.read;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One recording at one point in time. It has each cell once, and of static data only the cells that
 * won. Nothing that happens to the recording afterwards changes it, not even a drop.
 *
 * <p>It keeps files and memory from being freed, so it must be closed. A hub closes a reading that
 * has not been used for ten minutes, or for ten seconds while others wait for what it holds.
 */
@ProviderType
public interface Reading extends ChunkSource, AutoCloseable {
  RecordingSummary summary();

  /** Divides an entity's rows into chunks that a later reading can {@linkplain #load load} too. */
  Map<ChunkKey, ChunkHandle> keyedChunks(EntityPath entity);

  /**
   * Loads the rows that a key of any reading of this recording stands for, under {@link
   * ChunkKey#id}.
   *
   * @return null if none of them is left
   */
  @Nullable Chunk load(ChunkKey key);

  /**
   * Counts memory that the caller keeps for as long as the reading is open. This may wait for room.
   *
   * @throws ReadingException if that is more than one reading may hold
   */
  void reserve(long bytes);

  /** Counts as use, for a caller that is still passing on what it has read. */
  void keepOpen();

  /** Completes with the reason if the reading is closed by anyone but its user. */
  CompletionStage<String> revoked();

  @Override
  void close();
}
