package dev.millrace.rrd.footer;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.rrd.ipc.IpcWriter;
import dev.millrace.rrd.sorbet.SorbetFields;
import dev.millrace.rrd.wire.MessageEncoder;
import dev.millrace.rrd.wire.Payload;
import dev.millrace.rrd.wire.ProtoWriter;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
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
  private static final class Sparse {
    final Field field;
    final ColumnBuilder values;
    boolean used;

    Sparse(String name, DataType type, boolean nullable, Map<String, String> metadata) {
      field = new Field(name, type, nullable, metadata);
      values = new ColumnBuilder(type);
    }

    /** Ready for a chunk's value. A column that never gets one is left out. */
    ColumnBuilder use(int row) {
      used = true;
      return at(row);
    }

    ColumnBuilder at(int row) {
      while (values.length() < row) {
        switch (field.type().kind()) {
          case BOOL -> values.addBoolean(false);
          case UINT64 -> values.addLong(0);
          default -> values.addNull();
        }
      }
      return values;
    }
  }

  private final StoreId store;
  private final Sparse entities = base(ManifestNames.ENTITY, DataType.of(TypeKind.UTF8));
  private final Sparse ids = base(ManifestNames.ID, RowId.ARROW_TYPE);
  private final Sparse statics = base(ManifestNames.IS_STATIC, FLAG);
  private final Sparse rowCounts = base(ManifestNames.ROWS, COUNT);
  private final Sparse offsets = base(ManifestNames.OFFSET, COUNT);
  private final Sparse sizes = base(ManifestNames.SIZE, COUNT);
  private final Sparse streamSizes = base(ManifestNames.UNCOMPRESSED_SIZE, COUNT);

  // Each keyed by the true names, which may differ where the columns' names do not.
  private final Map<List<String>, Sparse> staticColumns = new LinkedHashMap<>();
  private final Map<List<String>, Sparse> timelineColumns = new LinkedHashMap<>();
  private final Map<List<String>, Sparse> componentColumns = new LinkedHashMap<>();
  private final Map<List<String>, Field> schema = new LinkedHashMap<>();

  /** A manifest has room for one type per timeline name, which is the first seen. */
  private final Map<String, Timeline> timelines = new HashMap<>();

  private final Map<ChunkSchema, List<Sparse>> columnsBySchema = new HashMap<>();
  private @Nullable EntityPath lastEntity;
  private @Nullable ChunkSchema lastSchema;
  private int row;

  public ManifestBuilder(StoreId store) {
    this.store = store;
    schema.put(List.of(), SorbetFields.ROW_ID);
  }

  private static Sparse base(String name, DataType type) {
    return new Sparse(name, type, false, Map.of());
  }

  /** Lists a chunk whose protobuf has this offset and size in its stream. */
  public void add(Chunk chunk, long offset, int size, int streamBytes) {
    Values.add(entities.values, chunk.entity().toString());
    ids.values.addHalves(chunk.id().nanos(), chunk.id().counter());
    statics.values.addBoolean(chunk.isStatic());
    rowCounts.values.addLong(chunk.rowCount());
    offsets.values.addLong(offset);
    sizes.values.addLong(size);
    streamSizes.values.addLong(streamBytes);
    Iterator<Sparse> columns = columnsOf(chunk.schema()).iterator();
    for (int axis = 0; axis < chunk.schema().timelineCount(); axis++) {
      TimeColumn times = chunk.times(axis);
      addRange(columns, times.range());
      for (int i = 0; i < chunk.schema().componentCount(); i++) {
        Column cells = chunk.cells(i);
        addRange(columns, cells.nullCount() < cells.length() ? rangeOfCells(times, cells) : null);
        Sparse counts = columns.next();
        if (cells.nullCount() < cells.length()) {
          counts.use(row).addLong(cells.length() - cells.nullCount());
        }
      }
    }
    columns.forEachRemaining(flags -> flags.use(row).addBoolean(chunk.isStatic()));
    if (chunk.isStatic()
        || !chunk.entity().equals(lastEntity)
        || !chunk.schema().equals(lastSchema)) {
      chunk.schema().components().forEach(component -> addToSchema(chunk, component));
    }
    lastEntity = chunk.entity();
    lastSchema = chunk.schema();
    row++;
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
      Timeline timeline = timelines.computeIfAbsent(own.name(), unused -> own);
      schema.computeIfAbsent(
          List.of(ManifestNames.sanitised(timeline.name())), unused -> timeline.toField());
      if (!own.equals(timeline)) {
        markSeveralTypes(List.of(ManifestNames.sanitised(timeline.name())));
      }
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

  private void addToSchema(Chunk chunk, ComponentSpec component) {
    ComponentDescriptor descriptor = component.descriptor();
    String name = ManifestNames.of(descriptor);
    List<String> key = List.of(chunk.entity().toString(), component.name(), name);
    Field before = schema.get(key);
    if (chunk.isStatic() || before == null) {
      Map<String, String> metadata = new HashMap<>(component.toField().metadata());
      metadata.put(MetadataKeys.ENTITY_PATH, chunk.entity().toString());
      if (chunk.isStatic()) {
        metadata.put(MetadataKeys.IS_STATIC, "true");
      }
      schema.put(
          key, new Field(descriptor.columnName(chunk.entity()), component.type(), true, metadata));
    }
    if (before != null
        && (!before.type().equals(component.type())
            || before.metadata().containsKey(ManifestNames.SEVERAL_TYPES))) {
      markSeveralTypes(key);
    }
  }

  private void markSeveralTypes(List<String> key) {
    Field field = requireNonNull(schema.get(key));
    Map<String, String> metadata = new HashMap<>(field.metadata());
    metadata.put(ManifestNames.SEVERAL_TYPES, "true");
    schema.put(key, new Field(field.name(), field.type(), field.nullable(), metadata));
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
      starts.use(row).addLong(range.min());
      ends.use(row).addLong(range.max());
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

  /** About the size of the manifest so far. */
  public long bytes() {
    long columns = 12L + staticColumns.size() + timelineColumns.size() + componentColumns.size();
    return columns * (8L * row + 256) + 256L * schema.size();
  }

  /** The RrdManifest message. */
  public ProtoWriter build() {
    List<Sparse> all =
        new ArrayList<>(List.of(entities, ids, statics, rowCounts, offsets, sizes, streamSizes));
    all.addAll(staticColumns.values());
    all.addAll(timelineColumns.values());
    componentColumns.values().stream().filter(column -> column.used).forEach(all::add);
    List<Field> fields = all.stream().map(column -> column.field).toList();
    List<Column> columns = all.stream().map(column -> column.at(row).view()).toList();
    Payload data = Payload.of(IpcWriter.write(fields, Map.of(), columns));
    List<Field> sorted = new ArrayList<>(schema.values());
    sorted.sort(Comparator.comparing(Field::name));
    byte[] schemaStream = IpcWriter.write(sorted, Map.of(), List.of());
    return new ProtoWriter()
        .message(1, MessageEncoder.storeId(store))
        .message(2, new ProtoWriter().bytes(1, schemaStream))
        .bytes(3, sha256(schemaStream))
        .message(4, data.toPart());
  }

  private static byte[] sha256(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
