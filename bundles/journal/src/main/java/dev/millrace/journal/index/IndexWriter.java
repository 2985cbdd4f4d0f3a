package dev.millrace.journal.index;

import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreSource;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.ipc.ArrowIpcWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes the index of a segment. It is a tree of {@link IndexBlock}s, of which a reader loads only
 * those on the way to the entities that it wants:
 *
 * <pre>
 * trailer ─► directory of stores ─► a store's head, with its entities ─► an entity's chunks ─► a schema
 * </pre>
 */
public final class IndexWriter {
  /** Begins the trailer, and changes with the layout. An index of another layout is made anew. */
  static final long MAGIC = 0x4D52_4944_5830_3031L;

  /** The magic, the segment's size, the directory's offset and length, and a checksum. */
  static final int TRAILER_BYTES = 4 * Long.BYTES + Integer.BYTES;

  private final OutputStream out;
  private final Map<ChunkSchema, IndexBlock.Place> schemas = new HashMap<>();
  private long offset;

  private IndexWriter(OutputStream out) {
    this.out = out;
  }

  /** Writes the index of contents that no longer change, and returns its size. */
  public static long write(Contents contents, long segmentBytes, OutputStream out)
      throws IOException {
    IndexWriter writer = new IndexWriter(out);
    IndexBlockWriter directory = new IndexBlockWriter();
    long[] entries = new long[contents.stores.size()];
    int count = 0;
    for (Map.Entry<StoreId, Contents.Store> store : contents.stores.entrySet()) {
      String key = keyOf(store.getKey());
      entries[count++] = directory.entry(key);
      directory.text(key).place(writer.write(store.getValue()));
    }
    IndexBlock.Place root = writer.write(directory.table(entries));
    writer.write(new IndexBlockWriter().longs(MAGIC, segmentBytes, root.offset(), root.length()));
    out.flush();
    return writer.offset;
  }

  static String keyOf(StoreId store) {
    return store.kind() + " " + store.applicationId().length() + " " + store;
  }

  private IndexBlock.Place write(Contents.Store store) throws IOException {
    Map<EntityPath, List<ChunkEntry>> entities = new LinkedHashMap<>();
    Map<Timeline, TimeRange> ranges = new TreeMap<>();
    long temporalRows = 0;
    long bytes = 0;
    for (ChunkEntry chunk : store.chunks) {
      entities.computeIfAbsent(chunk.entity(), unused -> new ArrayList<>()).add(chunk);
      for (int i = 0; i < chunk.ranges().size(); i++) {
        ranges.merge(chunk.schema().timelines().get(i), chunk.ranges().get(i), TimeRange::span);
      }
      temporalRows += chunk.schema().isStatic() ? 0 : chunk.rowCount();
      bytes += chunk.end() - chunk.start();
    }
    IndexBlockWriter head =
        commands(store).varint(temporalRows).varint(bytes).varint(ranges.size());
    ranges.forEach((timeline, range) -> head.timeline(timeline).longs(range.min(), range.max()));
    long[] entries = new long[entities.size()];
    int count = 0;
    for (Map.Entry<EntityPath, List<ChunkEntry>> entity : entities.entrySet()) {
      String key = entity.getKey().toString();
      entries[count++] = head.entry(key);
      head.text(key)
          .place(write(entity.getValue()))
          .flag(entity.getValue().stream().anyMatch(chunk -> chunk.schema().isStatic()));
    }
    return write(head.table(entries));
  }

  private static IndexBlockWriter commands(Contents.Store store) {
    IndexBlockWriter head = new IndexBlockWriter().flag(store.info != null);
    if (store.info != null) {
      StoreSource source = store.info.source();
      head.rowId(store.info.rowId())
          .varint(source.kind())
          .bytes(source.details())
          .varint(source.versionBits());
    }
    head.flag(store.activation != null);
    return store.activation == null
        ? head
        : head.flag(store.activation.makeActive()).flag(store.activation.makeDefault());
  }

  private IndexBlock.Place write(List<ChunkEntry> chunks) throws IOException {
    IndexBlockWriter block = new IndexBlockWriter();
    for (ChunkEntry chunk : chunks) {
      chunk.write(block.place(write(chunk.schema())));
    }
    return write(block);
  }

  private IndexBlock.Place write(ChunkSchema schema) throws IOException {
    IndexBlock.Place place = schemas.get(schema);
    if (place == null) {
      IndexBlockWriter block = new IndexBlockWriter().varint(schema.timelineCount());
      schema.timelines().forEach(block::timeline);
      List<Field> components = schema.components().stream().map(ComponentSpec::toField).toList();
      place =
          write(block.bytes(ArrowIpcWriter.schemaMessage(new TableSchema(components, Map.of()))));
      schemas.put(schema, place);
    }
    return place;
  }

  private IndexBlock.Place write(IndexBlockWriter block) throws IOException {
    byte[] bytes = block.finish();
    out.write(bytes);
    offset += bytes.length;
    return new IndexBlock.Place(offset - bytes.length, bytes.length);
  }
}
