package dev.millrace.api.read;

import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.RowIdRange;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Identifies a chunk by its rows, and not by where it is stored. A key stands for the rows of one
 * entity that have certain columns and lie in a range of row ids. The key therefore stays valid
 * through compaction and restarts, and keeps no file from being deleted.
 *
 * @param columns the {@link #columnsOf fingerprint} of the rows' schema
 */
public record ChunkKey(StoreId store, EntityPath entity, UUID columns, RowIdRange rows) {
  private static final UUID OF_FILE = new UUID(0, 0);

  /**
   * Returns the key of a chunk in a file that is read in place. Such a file is never compacted, so
   * the chunk's own id can identify the chunk.
   */
  public static ChunkKey ofFileChunk(StoreId store, EntityPath entity, ChunkId id) {
    RowId same = new RowId(id.nanos(), id.counter());
    return new ChunkKey(store, entity, OF_FILE, new RowIdRange(same, same));
  }

  /** A fingerprint of a schema that is the same in every process. */
  public static UUID columnsOf(ChunkSchema schema) {
    return digest(
        Stream.concat(
            schema.timelines().stream().map(timeline -> timeline.name() + ":" + timeline.type()),
            schema.components().stream()
                .map(
                    component ->
                        component.descriptor().toMetadata().entrySet().stream()
                                .map(String::valueOf)
                                .sorted()
                                .toList()
                            + ":"
                            + component.type())));
  }

  /** The id that the chunk has whenever it is loaded by this key. */
  public ChunkId id() {
    if (columns.equals(OF_FILE)) {
      return new ChunkId(rows.first().nanos(), rows.first().counter());
    }
    UUID hash =
        digest(
            Stream.of(
                    store.kind(),
                    store.applicationId(),
                    store.recordingId(),
                    entity,
                    columns,
                    rows.first(),
                    rows.last())
                .map(String::valueOf));
    return new ChunkId(
        rows.first().nanos(), hash.getMostSignificantBits() ^ hash.getLeastSignificantBits());
  }

  private static UUID digest(Stream<String> parts) {
    return UUID.nameUUIDFromBytes(
        parts
            .map(part -> part.length() + ":" + part)
            .collect(Collectors.joining())
            .getBytes(StandardCharsets.UTF_8));
  }
}
