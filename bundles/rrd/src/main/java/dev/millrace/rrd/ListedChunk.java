package dev.millrace.rrd;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkAppender;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.read.FileChunk;
import dev.millrace.rrd.wire.Framing;
import java.io.IOException;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A chunk at a known place in a file. */
final class ListedChunk implements FileChunk {
  final EntityPath entity;

  /** Where the chunk's protobuf message begins in the file. */
  final long offset;

  final long size;

  private final long unpackedSize;
  private final ChunkLoader file;
  private final ChunkId id;
  private final ChunkSchema schema;
  private final int rowCount;

  /** The least and greatest time on each of the schema's timelines. */
  private final long[] bounds;

  /**
   * Facts that are known only once the chunk was loaded: which components have values, and which
   * have a cell without exactly one instance.
   */
  private record Shown(Set<String> withValues, Set<String> notSingle) {}

  private volatile @Nullable Shown shown;

  ListedChunk(
      ChunkLoader file,
      EntityPath entity,
      ChunkId id,
      ChunkSchema schema,
      int rowCount,
      Function<String, TimeRange> ranges,
      long offset,
      long size,
      long unpackedSize) {
    this.unpackedSize = unpackedSize;
    this.file = file;
    this.entity = entity;
    this.id = id;
    this.schema = schema;
    this.rowCount = rowCount;
    this.offset = offset;
    this.size = size;
    bounds = new long[2 * schema.timelineCount()];
    for (int i = 0; i < schema.timelineCount(); i++) {
      TimeRange range = ranges.apply(schema.timelines().get(i).name());
      bounds[2 * i] = range.min();
      bounds[2 * i + 1] = range.max();
    }
  }

  @Override
  public ChunkSchema schema() {
    return schema;
  }

  @Override
  public boolean hasExactTypes() {
    return file.listsExactTypes;
  }

  @Override
  public long bytes() {
    return size;
  }

  @Override
  public int rowCount() {
    return rowCount;
  }

  @Override
  public long loadedBytes() {
    return unpackedSize;
  }

  @Override
  public @Nullable TimeRange range(String timeline) {
    int index = schema.timelineIndex(timeline);
    return index < 0 ? null : new TimeRange(bounds[2 * index], bounds[2 * index + 1]);
  }

  @Override
  public Chunk load() {
    long start = offset - Framing.PREFIX_BYTES;
    try {
      Chunk early = file.ahead == null ? null : file.ahead.take(this).orElse(null);
      return early != null ? early : read();
    } catch (MillraceException e) {
      file.onDamage.handle(Framing.damaged(file.bytes.name(), start, size, e.getMessage()));
      return new ChunkAppender(entity, schema).build();
    } catch (IOException e) {
      throw new InputException(file.bytes.name(), start, 0, InputException.describe(e));
    }
  }

  @Override
  public boolean hasValues(String component) {
    return shown().withValues.contains(component);
  }

  @Override
  public boolean hasSingleInstances(String component) {
    return !shown().notSingle.contains(component);
  }

  private Shown shown() {
    Shown known = shown;
    if (known == null) {
      Chunk chunk = load();
      Function<IntPredicate, Set<String>> names =
          test ->
              IntStream.range(0, chunk.schema().componentCount())
                  .filter(test)
                  .mapToObj(i -> chunk.schema().components().get(i).name())
                  .collect(Collectors.toUnmodifiableSet());
      known =
          new Shown(
              names.apply(chunk::hasValues),
              names.apply(i -> !chunk.cells(i).hasListsOfOne(0, chunk.rowCount())));
      shown = known;
    }
    return known;
  }

  @Override
  public ChunkId id() {
    return id;
  }

  @Override
  public boolean isCurrent() {
    return file.hasFooter;
  }

  @Override
  public void readMessage(byte[] target) {
    try {
      file.read(offset, size, target);
    } catch (IOException e) {
      throw new InputException(file.bytes.name(), InputException.describe(e));
    }
  }

  Chunk read() throws IOException {
    Chunk chunk = ((Message.AddChunk) file.load(offset, size)).chunk();
    if (!chunk.id().equals(id)
        || !schema.timelines().stream()
            .allMatch(timeline -> chunk.times(timeline.name()) != null)) {
      throw new MalformedDataException("it is not the chunk that the footer lists there");
    }
    return Chunks.sortedByRowId(chunk);
  }
}
