package dev.millrace.query;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.internal.query.ColumnKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The Arrow columns of a query's result, and which of them take each series' cells. */
final class ResultLayout {
  /** The cells of one type that a series has. */
  private record Form(Series series, DataType type) {}

  /** In the long form, what the series that share a column have in common. */
  private record Shared(ComponentDescriptor descriptor, DataType type, boolean isStatic) {}

  final List<Field> fields = new ArrayList<>();

  /** By field; null for those that hold no cells. */
  final List<@Nullable CellOutput> outputs = new ArrayList<>();

  /** The timelines, by field. */
  final Map<Integer, Timeline> timelines = new LinkedHashMap<>();

  /** The series that are shown. Each has a column for every type that it was logged with. */
  final List<Series> series = new ArrayList<>();

  /** The series whose times of logging a field has, by field. */
  final Map<Integer, Series> loggedAt = new LinkedHashMap<>();

  /** Negative, but for the long form. */
  final int entityField;

  private final Set<String> names = new HashSet<>();
  private final IdentityHashMap<ChunkHandle, ChunkSchema> trueSchemas = new IdentityHashMap<>();
  private final DataframeQuery query;
  private final ChunkSource source;

  ResultLayout(DataframeQuery query, ChunkSource source, DataframeCursor cursor) {
    this.query = query;
    this.source = source;
    Set<Series> seen = new HashSet<>();
    Map<Shared, List<Form>> shared = new LinkedHashMap<>();
    for (int i = 0; i < cursor.columns().size(); i++) {
      Series one = cursor.series(i);
      if (cursor.columns().get(i) instanceof DataframeColumn.Times times) {
        timelines.put(fields.size(), times.timeline());
        Field field = times.timeline().toField();
        add(new Field(distinct(field.name()), field.type(), true, field.metadata()), null);
      } else if (one != null && seen.add(one)) {
        series.add(one);
        for (DataType type : typesOf(one)) {
          if (query.isLong) {
            shared
                .computeIfAbsent(
                    new Shared(one.column.component().descriptor(), type, one.isStatic),
                    unused -> new ArrayList<>())
                .add(new Form(one, type));
          } else {
            addCells(one.column.name(), List.of(new Form(one, type)));
          }
        }
        if (query.loggedAt && query.index != null && !query.isLong && !one.isStatic) {
          addLoggedAt(one, DataframeQuery.timeline(source.timelines(), query.index));
        }
      }
    }
    entityField = query.isLong ? fields.size() : -1;
    if (query.isLong) {
      add(
          new Field(
              distinct("entity"),
              DataType.of(TypeKind.UTF8),
              false,
              Map.of(TableSchema.KIND, "entity")),
          null);
      shared.forEach((key, forms) -> addCells(key.descriptor.component(), forms));
    }
  }

  private void addLoggedAt(Series one, Timeline index) {
    loggedAt.put(fields.size(), one);
    timelines.put(fields.size(), index);
    add(
        new Field(
            distinct(one.column.name() + ColumnKey.LOGGED_AT),
            index.type().arrowType(),
            true,
            Map.of(
                MetadataKeys.ENTITY_PATH,
                one.path.entity.toString(),
                MetadataKeys.COMPONENT,
                one.column.component().name() + ColumnKey.LOGGED_AT,
                TableSchema.FLAT,
                "true",
                TableSchema.TIMES,
                "true")),
        null);
  }

  private Set<DataType> typesOf(Series one) {
    ComponentSpec component = one.column.component();
    Set<DataType> logged = new HashSet<>();
    for (ChunkHandle chunk :
        one.isStatic ? List.<ChunkHandle>of() : source.chunks(one.path.entity)) {
      ChunkSchema schema = mayHideType(chunk, component) ? trueSchema(chunk) : chunk.schema();
      int column = schema.componentIndex(component.name());
      if (column >= 0) {
        logged.add(schema.components().get(column).type());
      }
    }
    logged.add(
        one.fixed == null
            ? component.type()
            : one.fixed.chunk().cells(one.fixed.component()).type());
    try {
      return logged.stream()
          .map(CellOutput::plain)
          .sorted(Comparator.comparing(DataType::toString))
          .collect(Collectors.toCollection(LinkedHashSet::new));
    } catch (MalformedDataException e) {
      throw new QueryException(
          "column '"
              + one.column.name()
              + "': "
              + e.getMessage()
              + "; leave it out with ‹select› or ‹contents›");
    }
  }

  /**
   * Whether a chunk that could feed the result has to be loaded to learn a component's type. Each
   * of Rerun's own components has only one.
   */
  private boolean mayHideType(ChunkHandle chunk, ComponentSpec component) {
    String known = component.descriptor().componentType();
    return !chunk.hasExactTypes()
        && !query.emptyColumns
        && (known == null || !known.startsWith("rerun."))
        && couldFeed(chunk, component.name());
  }

  private ChunkSchema trueSchema(ChunkHandle chunk) {
    return trueSchemas.computeIfAbsent(chunk, unused -> chunk.load().schema());
  }

  private boolean couldFeed(ChunkHandle chunk, String component) {
    TimeRange range = query.index == null ? null : chunk.range(query.index);
    TimeRange asked = query.times == null ? query.range : TimeRange.ALL;
    return range != null
        && range.overlaps(query.fill ? new TimeRange(Long.MIN_VALUE, asked.max()) : asked)
        && chunk.schema().componentIndex(component) >= 0;
  }

  private void addCells(String name, List<Form> forms) {
    Series first = forms.get(0).series;
    boolean flat = query.flat && forms.stream().allMatch(form -> hasSingleInstances(form.series));
    Map<String, String> metadata = first.column.component().descriptor().toMetadata();
    metadata.put(MetadataKeys.KIND, "data");
    if (!query.isLong) {
      metadata.put(MetadataKeys.ENTITY_PATH, first.path.entity.toString());
    }
    if (first.isStatic) {
      metadata.put(MetadataKeys.IS_STATIC, "true");
    }
    if (flat) {
      metadata.put(TableSchema.FLAT, "true");
    }
    CellOutput output = new CellOutput(distinct(name), forms.get(0).type, flat, metadata);
    add(output.field, output);
    forms.forEach(form -> form.series.outputs.add(output));
  }

  private void add(Field field, @Nullable CellOutput output) {
    fields.add(field);
    outputs.add(output);
  }

  private String distinct(String wanted) {
    return ColumnKey.firstFree(wanted, names::add);
  }

  /** Looks at every chunk that could feed the result. */
  private boolean hasSingleInstances(Series one) {
    if (one.isStatic || query.index == null) {
      return one.fixed == null || one.fixed.cell().size() == 1;
    }
    String component = one.column.component().name();
    for (ChunkHandle handle : source.chunks(one.path.entity)) {
      if (couldFeed(handle, component) && !handle.hasSingleInstances(component)) {
        return false;
      }
    }
    return true;
  }
}
