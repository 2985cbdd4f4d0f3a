package dev.millrace.protocol.catalog;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.internal.hub.Catalog.Refusal;
import dev.millrace.internal.hub.EntryIds;
import dev.millrace.internal.read.RecordingProperties;
import dev.millrace.query.QueryException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of a dataset's recordings, with their properties and their ranges of time. */
final class SegmentTable {
  static final String ID = "rerun_segment_id";

  private static final DataType TEXT = DataType.of(TypeKind.UTF8);

  private record Cells(Field field, Function<RecordingSummary, @Nullable Object> value) {}

  private final List<RecordingSummary> segments;
  private final Map<String, Cells> columns = new LinkedHashMap<>();

  SegmentTable(List<RecordingSummary> segments) {
    this.segments = segments;
    add(new Field(ID, TEXT, false), segment -> segment.id().recordingId());
    add(texts("rerun_layer_names"), segment -> List.of("base"));
    add(
        texts("rerun_storage_urls"),
        segment -> List.of("millrace:///" + EntryIds.encoded(segment.id().toString())));
    add(
        new Field("rerun_last_updated_at", TimeType.TIMESTAMP.arrowType(), false),
        segment -> nanos(Objects.requireNonNullElse(segment.endTime(), Instant.EPOCH)));
    add(
        new Field("rerun_size_bytes", DataType.of(TypeKind.UINT64), false),
        RecordingSummary::bytes);
    addProperty(
        EntityPath.PROPERTIES,
        new ComponentDescriptor(
            "RecordingInfo:name", "rerun.archetypes.RecordingInfo", "rerun.components.Name"),
        RecordingSummary::name);
    addProperty(
        EntityPath.PROPERTIES,
        new ComponentDescriptor(
            "RecordingInfo:start_time",
            "rerun.archetypes.RecordingInfo",
            "rerun.components.Timestamp"),
        segment -> segment.startTime() == null ? null : nanos(segment.startTime()));
    for (String key :
        segments.stream()
            .flatMap(segment -> segment.properties().keySet().stream())
            .collect(Collectors.toCollection(TreeSet::new))) {
      int dot = key.lastIndexOf('.');
      addProperty(
          dot < 1 ? EntityPath.PROPERTIES : EntityPath.PROPERTIES.child(key.substring(0, dot)),
          ComponentDescriptor.of(dot < 1 || key.endsWith(".") ? key : key.substring(dot + 1)),
          segment -> segment.properties().get(key));
    }
    for (Timeline timeline :
        segments.stream()
            .flatMap(segment -> segment.ranges().keySet().stream())
            .collect(Collectors.toCollection(TreeSet::new))) {
      addEnd(timeline, "start", TimeRange::min);
      addEnd(timeline, "end", TimeRange::max);
    }
  }

  private static long nanos(Instant time) {
    return TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, time));
  }

  private static Field texts(String name) {
    return new Field(name, DataType.list(TypeKind.LIST, new Field(name, TEXT, false)), false);
  }

  private void add(Field field, Function<RecordingSummary, @Nullable Object> value) {
    columns.putIfAbsent(field.name(), new Cells(field, value));
  }

  private void addProperty(
      EntityPath entity,
      ComponentDescriptor component,
      Function<RecordingSummary, @Nullable Object> value) {
    TypeKind kind =
        component.component().equals("RecordingInfo:start_time")
            ? TypeKind.INT64
            : RecordingProperties.commonKind(
                segments.stream().flatMap(segment -> Stream.ofNullable(value.apply(segment))));
    Map<String, String> metadata = component.toMetadata();
    metadata.putAll(Map.of(MetadataKeys.KIND, "data", MetadataKeys.ENTITY_PATH, entity.toString()));
    add(
        new Field(component.columnName(entity), DataType.listOf(DataType.of(kind)), true, metadata),
        segment ->
            Optional.ofNullable(value.apply(segment))
                .map(found -> List.of(kind == TypeKind.UTF8 ? found.toString() : found))
                .orElse(null));
  }

  private void addEnd(Timeline timeline, String end, Function<TimeRange, Long> time) {
    add(
        new Field(
            timeline.name() + ":" + end,
            timeline.type().arrowType(),
            true,
            Map.of(
                MetadataKeys.KIND,
                "index",
                "rerun:index",
                timeline.name(),
                "rerun:index_marker",
                end,
                "rerun:index_kind",
                timeline.type().toString())),
        segment -> Optional.ofNullable(segment.ranges().get(timeline)).map(time).orElse(null));
  }

  /** The table with the named columns. An empty list means all columns. */
  Table select(List<String> names) {
    if (!columns.keySet().containsAll(names) || Set.copyOf(names).size() < names.size()) {
      throw new Refusal(
          Refusal.INVALID_ARGUMENT,
          "a column is unknown or repeated; "
              + QueryException.describe("column", List.copyOf(columns.keySet())));
    }
    List<Cells> chosen =
        (names.isEmpty() ? columns.keySet() : names)
            .stream().map(name -> requireNonNull(columns.get(name))).toList();
    return new Table(
        new TableSchema(chosen.stream().map(Cells::field).toList(), Map.of()),
        List.of(
            chosen.stream()
                .map(
                    cells -> {
                      ColumnBuilder column = new ColumnBuilder(cells.field.type());
                      segments.forEach(segment -> Values.add(column, cells.value.apply(segment)));
                      return column.view();
                    })
                .toList()));
  }

  /** The ids alone, for which no recording has to be opened. */
  static Table ofIds(List<StoreId> segments) {
    ColumnBuilder ids = new ColumnBuilder(TEXT);
    segments.forEach(segment -> Values.add(ids, segment.recordingId()));
    return new Table(
        new TableSchema(List.of(new Field(ID, TEXT, false)), Map.of()),
        List.of(List.of(ids.view())));
  }
}
