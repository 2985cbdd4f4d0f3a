package dev.millrace.api.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TimeRange;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Describes a chunk without loading it, and loads the chunk on request. Any thread may use a
 * handle, for as long as the handle's {@link ChunkSource} is open.
 */
@ProviderType
public interface ChunkHandle {
  /**
   * The chunk's columns. A file's footer does not list columns of nothing but nulls, and may give
   * one type for a component that has several, so the loaded chunk's own schema may differ.
   */
  ChunkSchema schema();

  /**
   * False if the loaded chunk may give a component another type than {@link #schema} does. Rerun's
   * footers list one type for a component, however many it was logged with.
   */
  default boolean hasExactTypes() {
    return true;
  }

  int rowCount();

  /** The approximate size of the chunk as it is stored. In a file, that is the compressed size. */
  long bytes();

  /** The approximate heap that the chunk takes once it is loaded. */
  default long loadedBytes() {
    return bytes();
  }

  /**
   * The chunk's least and greatest row id, or null if they are not known without loading the chunk.
   */
  default @Nullable RowIdRange rowIds() {
    return null;
  }

  /** Whether a component has a cell that is neither null nor empty. This may load the chunk. */
  default boolean hasValues(String component) {
    Chunk chunk = load();
    int column = chunk.schema().componentIndex(component);
    return column >= 0 && chunk.hasValues(column);
  }

  /** Whether each cell of a component is null or has one instance. This may load the chunk. */
  default boolean hasSingleInstances(String component) {
    Chunk chunk = load();
    int column = chunk.schema().componentIndex(component);
    return column < 0 || chunk.cells(column).hasListsOfOne(0, chunk.rowCount());
  }

  /** The chunk's least and greatest time; null if it is not on that timeline. */
  @Nullable TimeRange range(String timeline);

  /**
   * Returns the chunk, sorted by row id. Every call may read and decode the chunk again.
   *
   * @throws InputException if the chunk's file is damaged or cannot be read
   */
  Chunk load();

  /**
   * Like {@link #load}, but the chunk is not added to any cache. Use this to scan more data than a
   * cache holds, which would push everything else out of it and gain nothing.
   */
  default Chunk loadInPassing() {
    return load();
  }
}
