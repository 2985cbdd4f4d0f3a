package dev.millrace.rrd.footer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.rrd.wire.Lz4Block;
import dev.millrace.rrd.wire.MessageEncoder;
import dev.millrace.rrd.wire.Payload;
import dev.millrace.rrd.wire.ProtoPieces;
import dev.millrace.rrd.wire.ProtoWriter;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects the manifest of one store: a row per chunk, and the store's whole schema. */
public final class ManifestBuilder {
  private static final DataType COUNT = DataType.of(TypeKind.UINT64);
  private static final DataType FLAG = DataType.of(TypeKind.BOOL);

  /** A column in which the chunks that say nothing get a null, a zero or false. */
  private record Sparse(Field field, PackedColumn values) {
    Sparse(String name, DataType type, boolean nullable, Map<String, String> metadata) {
      this(new Field(name, type, nullable, metadata), new PackedColumn());
    }
  }

  private final StoreId store;
  private final StoreSchema schema = new StoreSchema();

  /** Its numbers are positions in {@link #paths}. */
  private final Sparse entities = base(ManifestNames.ENTITY, DataType.of(TypeKind.UTF8));

  private final Sparse ids = base(ManifestNames.ID, RowId.ARROW_TYPE);
  private final PackedColumn idCounters = new PackedColumn();
  private final Sparse statics = base(ManifestNames.IS_STATIC, FLAG);
  private final Sparse rowCounts = base(ManifestNames.ROWS, COUNT);
  private final Sparse offsets = base(ManifestNames.OFFSET, COUNT);
  private final Sparse sizes = base(ManifestNames.SIZE, COUNT);
  private final Sparse streamSizes = base(ManifestNames.UNCOMPRESSED_SIZE, COUNT);

  // Keyed by the original names, because two of those may give the same column name once sanitised.
  private final Map<List<String>, Sparse> staticColumns = new LinkedHashMap<>();
  private final Map<List<String>, Sparse> timelineColumns = new LinkedHashMap<>();
  private final Map<List<String>, Sparse> componentColumns = new LinkedHashMap<>();

  private final Map<ChunkSchema, List<Sparse>> columnsBySchema = new HashMap<>();
  private final Map<EntityPath, Integer> pathPositions = new HashMap<>();
  private final List<byte[]> paths = new ArrayList<>();
  private long pathBytes;
  private final PackedColumn keyPositions = new PackedColumn();
  private final List<byte[]> keys = new ArrayList<>();
  private long listedBytes;
  private int row;

  public ManifestBuilder(StoreId store) {
    this.store = store;
  }

  private static Sparse base(String name, DataType type) {
    return new Sparse(name, type, false, Map.of());
  }

  /** Lists a chunk whose protobuf has this offset and size in its stream. */
  public void add(Chunk chunk, long offset, int size, int streamBytes) {
    begin(chunk.entity(), chunk.id(), chunk.rowCount(), offset, size, streamBytes);
    Iterator<Sparse> columns = columnsOf(chunk.schema()).iterator();
    for (int axis = 0; axis < chunk.schema().timelineCount(); axis++) {
      TimeColumn times = chunk.times(axis);
      addRange(columns, times.range());
      for (int i = 0; i < chunk.schema().componentCount(); i++) {
        Column cells = chunk.cells(i);
        addRange(columns, cells.nullCount() < cells.length() ? rangeOfCells(times, cells) : null);
        Sparse counts = columns.next();
        if (cells.nullCount() < cells.length()) {
          counts.values.add(row, cells.length() - cells.nullCount());
        }
      }
    }
    if (chunk.isStatic()) {
      statics.values.add(row, 0);
      columns.forEachRemaining(flags -> flags.values.add(row, 0));
    }
    schema.addComponents(chunk);
    row++;
  }

  /**
   * Lists a chunk without loading it, with the key by which a client fetches it. Each component is
   * assumed to have a value in every row. Do not mix this with the other {@code add}: either all
   * chunks have a key, or none.
   */
  public void add(EntityPath entity, ChunkId id, ChunkHandle chunk, byte[] key) {
    begin(entity, id, chunk.rowCount(), listedBytes, chunk.bytes(), chunk.loadedBytes());
    listedBytes += chunk.bytes();
    keyPositions.add(row, row);
    keys.add(key);
    Iterator<Sparse> columns = columnsOf(chunk.schema()).iterator();
    for (Timeline timeline : chunk.schema().timelines()) {
      addRange(columns, chunk.range(timeline.name()));
      for (int i = 0; i < chunk.schema().componentCount(); i++) {
        addRange(columns, chunk.range(timeline.name()));
        columns.next().values.add(row, chunk.rowCount());
      }
    }
    if (chunk.schema().isStatic()) {
      statics.values.add(row, 0);
      columns.forEachRemaining(flags -> flags.values.add(row, 0));
    }
    schema.addListed(entity, chunk.schema());
    row++;
  }

  private void begin(
      EntityPath entity, ChunkId id, int rows, long offset, long size, long streamBytes) {
    int path = pathPositions.computeIfAbsent(entity, unused -> paths.size());
    if (path == paths.size()) {
      paths.add(entity.toString().getBytes(UTF_8));
    }
    pathBytes += paths.get(path).length;
    entities.values.add(row, path);
    ids.values.add(row, id.nanos());
    idCounters.add(row, id.counter());
    rowCounts.values.add(row, rows);
    offsets.values.add(row, offset);
    sizes.values.add(row, size);
    streamSizes.values.add(row, streamBytes);
  }

  /**
   * The columns that a chunk of this schema may have a value in, in the order in which {@link #add}
   * takes them.
   */
  private List<Sparse> columnsOf(ChunkSchema given) {
    List<Sparse> known = columnsBySchema.get(given);
    if (known != null) {
      return known;
    }
    List<Sparse> columns = new ArrayList<>();
    for (Timeline own : given.timelines()) {
      Timeline timeline = schema.add(own);
      DataType type = timeline.type().arrowType();
      for (String end : List.of(ManifestNames.START, ManifestNames.END)) {
        columns.add(column(timelineColumns, timeline.name(), null, timeline.name() + end, type));
      }
      for (ComponentSpec component : given.components()) {
        String name = timeline.name() + ":" + ManifestNames.of(component.descriptor());
        for (String end : List.of(ManifestNames.START, ManifestNames.END, ManifestNames.CELLS)) {
          columns.add(
              column(
                  componentColumns,
                  timeline.name(),
                  component.descriptor(),
                  name + end,
                  end.equals(ManifestNames.CELLS) ? COUNT : type));
        }
      }
    }
    for (ComponentSpec component : given.components()) {
      columns.add(
          column(
              staticColumns,
              ManifestNames.STATIC_INDEX,
              component.descriptor(),
              ManifestNames.of(component.descriptor()) + ManifestNames.HAS_STATIC,
              FLAG));
    }
    columnsBySchema.put(given, columns);
    return columns;
  }

  private static TimeRange rangeOfCells(TimeColumn times, Column cells) {
    if (cells.nullCount() == 0) {
      return times.range();
    }
    LongSummaryStatistics found =
        IntStream.range(0, cells.length())
            .filter(row -> !cells.isNull(row))
            .mapToLong(times::at)
            .summaryStatistics();
    return new TimeRange(found.getMin(), found.getMax());
  }

  private void addRange(Iterator<Sparse> columns, @Nullable TimeRange range) {
    Sparse starts = columns.next();
    Sparse ends = columns.next();
    if (range != null) {
      starts.values.add(row, range.min());
      ends.values.add(row, range.max());
    }
  }

  /** Finds or makes a column. */
  private static Sparse column(
      Map<List<String>, Sparse> group,
      String index,
      @Nullable ComponentDescriptor descriptor,
      String name,
      DataType type) {
    List<String> key = List.of(index, descriptor == null ? "" : descriptor.component(), name);
    Sparse column = group.get(key);
    if (column == null) {
      Map<String, String> metadata = descriptor == null ? new HashMap<>() : descriptor.toMetadata();
      metadata.put(ManifestNames.INDEX_KEY, index);
      column =
          new Sparse(ManifestNames.sanitised(name), type, type.kind() != TypeKind.BOOL, metadata);
      group.put(key, column);
    }
    return column;
  }

  /** About the size of the manifest so far, unpacked. */
  public long bytes() {
    long columns = 7L + staticColumns.size() + timelineColumns.size() + componentColumns.size();
    return columns * (8L * row + 256) + Math.max(40L * row, pathBytes) + 256L * schema.fieldCount();
  }

  /** The RrdManifest message. */
  public List<byte[]> build() {
    ManifestBatch batch = new ManifestBatch(row);
    batch.addTexts(entities.field, entities.values, paths, pathBytes);
    batch.addIds(ids.field, ids.values, idCounters);
    List<Sparse> others = new ArrayList<>(List.of(statics, rowCounts, offsets, sizes, streamSizes));
    others.addAll(staticColumns.values());
    others.addAll(timelineColumns.values());
    componentColumns.values().stream()
        .filter(column -> column.values.count() > 0)
        .forEach(others::add);
    others.forEach(column -> batch.add(column.field, column.values));
    long keyBytes = keys.stream().mapToLong(key -> key.length).sum();
    if (!keys.isEmpty()) {
      batch.addTexts(
          new Field("chunk_key", DataType.of(TypeKind.BINARY), false),
          keyPositions,
          keys,
          keyBytes);
    }
    Lz4Block data = new Lz4Block(bytes() + keyBytes);
    batch.writeTo(data);
    byte[] schemaStream = schema.toStream();
    return new ProtoPieces()
        .add(
            new ProtoWriter()
                .message(1, MessageEncoder.storeId(store))
                .message(2, new ProtoWriter().bytes(1, schemaStream))
                .bytes(3, sha256(schemaStream)))
        .add(4, Payload.toPart(data))
        .pieces();
  }

  private static byte[] sha256(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
