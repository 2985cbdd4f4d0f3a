package dev.millrace.ingest.subscribe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.store.Snapshot;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the rows that a subscriber logged itself, so that it never receives them and cannot
 * trigger itself in a loop.
 *
 * <p>The mark is in the row id: the top 40 bits of the counter are a hash of the subscriber's name.
 * It therefore survives in deletion events, snapshots and files, and nothing has to be remembered.
 */
final class OwnRows {
  private static final int SEQUENCE_BITS = 24;

  private final long mark;

  OwnRows(String name) {
    mark = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).getLeastSignificantBits() >>> SEQUENCE_BITS;
  }

  /** Returns the same rows with new, marked row ids in ascending order. */
  Chunk marked(Chunk chunk) {
    ColumnBuilder ids = new ColumnBuilder(RowId.ARROW_TYPE);
    RowId first = RowId.next();
    for (int row = 0; row < chunk.rowCount(); row++) {
      long sequence = (first.counter() & ((1 << SEQUENCE_BITS) - 1)) + row;
      ids.addHalves(
          first.nanos() + (sequence >>> SEQUENCE_BITS),
          mark << SEQUENCE_BITS | (sequence & ((1 << SEQUENCE_BITS) - 1)));
    }
    List<Column> columns = new ArrayList<>(List.of(ids.build()));
    for (int i = 0; i < chunk.schema().timelineCount(); i++) {
      columns.add(chunk.times(i).values());
    }
    for (int i = 0; i < chunk.schema().componentCount(); i++) {
      columns.add(chunk.cells(i));
    }
    return Chunk.of(ChunkId.next(), chunk.entity(), chunk.schema(), columns.toArray(new Column[0]));
  }

  boolean isOwn(Chunk chunk, int row) {
    return chunk.rowIds().getHalf(row, 1) >>> SEQUENCE_BITS == mark;
  }

  /** Whether every row of a snapshot is one of the subscriber's own. True for an empty store. */
  boolean areAllOf(Snapshot snapshot) {
    return snapshot.stores().stream()
        .flatMap(
            store -> store.entities().stream().flatMap(entity -> store.chunks(entity).stream()))
        .allMatch(chunk -> without(chunk.load()) == null);
  }

  /** The chunk without the marked rows; null if it has no others. */
  @Nullable Chunk without(Chunk chunk) {
    int[] others = IntStream.range(0, chunk.rowCount()).filter(row -> !isOwn(chunk, row)).toArray();
    return others.length == chunk.rowCount()
        ? chunk
        : others.length == 0 ? null : Chunks.gather(chunk, others);
  }
}
