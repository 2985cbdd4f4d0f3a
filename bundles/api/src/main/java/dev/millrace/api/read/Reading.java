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
 * A consistent view of one recording at one point in time. Each cell appears once, even if it was
 * sent several times, and only the newest static value of each component appears. Nothing that
 * happens to the recording afterwards changes the reading, not even dropping the recording.
 *
 * <p>A reading keeps files and memory from being freed, so it must be closed. A hub closes a
 * reading that has not been used for ten minutes, or for ten seconds while others wait for the
 * memory or disk space that the reading holds.
 */
@ProviderType
public interface Reading extends ChunkSource, AutoCloseable {
  RecordingSummary summary();

  /**
   * Divides an entity's rows into chunks, each with a key by which a later reading can {@linkplain
   * #load load} the same rows.
   */
  Map<ChunkKey, ChunkHandle> keyedChunks(EntityPath entity);

  /**
   * Loads the rows that a key stands for, as a chunk with the id {@link ChunkKey#id}. The key may
   * come from any reading of this recording.
   *
   * @return null if the recording no longer has any of those rows
   */
  @Nullable Chunk load(ChunkKey key);

  /**
   * Counts memory that the caller holds against the reading's allowance, until the reading is
   * closed. This may wait until other readings have freed enough.
   *
   * @throws ReadingException if the total is more than one reading may hold
   */
  void reserve(long bytes);

  /**
   * Marks the reading as in use, so that a hub does not close it as idle. Call this while you are
   * still passing on rows that you have read.
   */
  void keepOpen();

  /** Completes, with the reason, if someone other than the reading's user closes the reading. */
  CompletionStage<String> revoked();

  @Override
  void close();
}
