package dev.millrace.journal.index;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TimeRange;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * What is known of a chunk in a segment without loading it.
 *
 * @param start where its message begins in the file
 * @param end where the message ends
 * @param ranges by position in the schema's timelines
 * @param traits two bits for each component: whether it has values, and whether it has only single
 *     instances
 */
public record ChunkEntry(
    EntityPath entity,
    ChunkSchema schema,
    ChunkId id,
    int rowCount,
    long loadedBytes,
    RowIdRange rowIds,
    List<TimeRange> ranges,
    BitSet traits,
    long start,
    long end) {

  /** The schema equals the chunk's, and is shared by many entries. */
  static ChunkEntry of(Chunk chunk, ChunkSchema schema, long start, long end) {
    TimeRange[] ranges = new TimeRange[schema.timelineCount()];
    Arrays.setAll(ranges, i -> chunk.times(i).range());
    BitSet traits = new BitSet();
    for (int i = 0; i < schema.componentCount(); i++) {
      traits.set(2 * i, chunk.hasValues(i));
      traits.set(2 * i + 1, chunk.cells(i).hasListsOfOne(0, chunk.rowCount()));
    }
    return new ChunkEntry(
        chunk.entity(),
        schema,
        chunk.id(),
        chunk.rowCount(),
        chunk.bytes(),
        RowIdRange.of(chunk),
        List.of(ranges),
        traits,
        start,
        end);
  }

  /** Writes all but the entity and the schema. */
  void write(IndexBlockWriter out) {
    out.longs(id.nanos(), id.counter())
        .varint(rowCount)
        .varint(loadedBytes)
        .varint(start)
        .varint(end - start);
    out.rowId(rowIds.first()).rowId(rowIds.last());
    ranges.forEach(range -> out.longs(range.min(), range.max()));
    out.bytes(traits.toByteArray());
  }

  static ChunkEntry read(EntityPath entity, ChunkSchema schema, IndexBlock in) {
    ChunkId id = new ChunkId(in.fixed(), in.fixed());
    int rowCount = (int) in.varint();
    long loadedBytes = in.varint();
    long start = in.varint();
    long end = start + in.varint();
    IndexBlock.require(rowCount > 0 && loadedBytes >= 0 && start >= 0 && end >= start);
    RowIdRange rowIds = new RowIdRange(in.rowId(), in.rowId());
    TimeRange[] ranges = new TimeRange[schema.timelineCount()];
    Arrays.setAll(ranges, unused -> new TimeRange(in.fixed(), in.fixed()));
    return new ChunkEntry(
        entity,
        schema,
        id,
        rowCount,
        loadedBytes,
        rowIds,
        List.of(ranges),
        BitSet.valueOf(in.bytes()),
        start,
        end);
  }
}
