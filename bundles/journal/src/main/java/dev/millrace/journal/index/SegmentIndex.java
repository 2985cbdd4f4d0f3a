package dev.millrace.journal.index;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.ipc.ArrowIpcReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;

/**
 * Reads what {@link IndexWriter} wrote. It keeps the directory of stores and the schemas, and no
 * open file, so that readings can share it. Any thread may use it, and any call may fail with a
 * {@link BadIndexException}.
 */
public final class SegmentIndex {
  private static final int MAX_SCHEMAS = 256;

  private final IndexBlock directory;
  private final Map<IndexBlock.Place, ChunkSchema> schemas = new ConcurrentHashMap<>();

  /** The index must be that of a segment of this size. */
  public SegmentIndex(ByteSource index, long segmentBytes) {
    long trailerAt;
    try {
      trailerAt = index.size() - IndexWriter.TRAILER_BYTES;
    } catch (IOException e) {
      throw new BadIndexException();
    }
    IndexBlock trailer =
        IndexBlock.read(
            index, new IndexBlock.Place(Math.max(0, trailerAt), IndexWriter.TRAILER_BYTES));
    if (trailer.fixed() != IndexWriter.MAGIC || trailer.fixed() != segmentBytes) {
      throw new BadIndexException();
    }
    directory =
        IndexBlock.read(index, new IndexBlock.Place(trailer.fixed(), (int) trailer.fixed()));
  }

  /**
   * One of its stores, which reads from the two files as it is asked. The memory that it keeps is
   * charged first.
   */
  public ChunkSource store(
      StoreId id,
      ByteSource index,
      ByteSource segment,
      LongConsumer charge,
      DamagePolicy onDamage) {
    IndexBlock entry = directory.find(IndexWriter.keyOf(id));
    if (entry == null) {
      throw new BadIndexException();
    }
    IndexBlock.Place head = entry.place();
    charge.accept(head.length());
    return new IndexedStore(
        id,
        IndexBlock.read(index, head),
        (entity, place) -> chunks(entity, IndexBlock.read(index, place), index, segment, onDamage));
  }

  private List<ChunkHandle> chunks(
      EntityPath entity,
      IndexBlock block,
      ByteSource index,
      ByteSource segment,
      DamagePolicy onDamage) {
    List<ChunkHandle> chunks = new ArrayList<>();
    while (block.hasMore()) {
      chunks.add(
          new IndexedChunk(
              ChunkEntry.read(entity, schema(index, block.place()), block), segment, onDamage));
    }
    return chunks;
  }

  private ChunkSchema schema(ByteSource index, IndexBlock.Place place) {
    if (schemas.size() > MAX_SCHEMAS) {
      schemas.clear();
    }
    return schemas.computeIfAbsent(place, unused -> parse(IndexBlock.read(index, place)));
  }

  private static ChunkSchema parse(IndexBlock block) {
    List<Timeline> timelines = new ArrayList<>();
    for (long left = block.varint(); left > 0; left--) {
      timelines.add(block.timeline());
    }
    return new ChunkSchema(
        timelines,
        ArrowIpcReader.readSchema(block.bytes()).fields().stream()
            .map(field -> new ComponentSpec(ComponentDescriptor.of(field), field.type()))
            .toList());
  }
}
