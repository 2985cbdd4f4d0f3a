package dev.millrace.internal.dataframe;

import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.dataframe.ConversionOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each column of a table becomes. It is worked out once, and never changes. */
final class Plan {
  private static final Pattern MAP = Pattern.compile("(.+)=(.*):(\\w+):(\\w+)", Pattern.DOTALL);
  private static final Pattern ENTITY_AND_COMPONENT =
      Pattern.compile("(/(?:[^:\\\\]|\\\\.)*+):(.+)", Pattern.DOTALL);
  static final String CHUNK_ID = "rerun:id";

  final String table;
  final ConversionOptions options;
  final List<Index> indexes = new ArrayList<>();
  final List<Cells> components = new ArrayList<>();
  final EntityPath defaultEntity;

  /** The columns of the row ids and of the entity paths; negative if there is none. */
  final int rowIds;

  final int entityColumn;

  /** Whether a row needs only some of its times, as in a query's result. */
  final boolean sparseTimes;

  private final Columns columns;
  private final Map<List<Object>, Integer> slots = new HashMap<>();

  /** The first batch, if there is one, tells what plain numbers on a timeline mean. */
  Plan(
      String table,
      String stem,
      TableSchema schema,
      @Nullable List<Column> first,
      ConversionOptions options,
      Consumer<String> notes) {
    this.table = table;
    this.options = options;
    this.columns = new Columns(table, schema.fields(), notes);
    String named = schema.metadata().getOrDefault(MetadataKeys.ENTITY_PATH, options.entity());
    String marked =
        columns.fields.stream()
            .filter(field -> kind(field).equals("entity"))
            .map(Field::name)
            .findFirst()
            .orElse(null);
    String paths = options.entityColumn() != null ? options.entityColumn() : marked;
    entityColumn = paths == null ? -1 : columns.take(paths, "‹entity-column›");
    defaultEntity =
        named != null
            ? EntityPath.parse(named)
            : paths != null || stem.isEmpty() ? EntityPath.ROOT : EntityPath.ROOT.child(stem);
    sparseTimes = schema.metadata().containsKey(TableSchema.QUERY_INDEX);
    rowIds = findRowIds();
    boolean staticChunk =
        (rowIds >= 0 && schema.metadata().containsKey(CHUNK_ID))
            || "".equals(schema.metadata().get(TableSchema.QUERY_INDEX));
    findIndexes(first, staticChunk, notes);
    options.maps().forEach(this::addMap);
    columns.left().forEach(this::addColumn);
    if (components.isEmpty()) {
      throw new InputException(table, "the table has no column of values");
    }
  }

  private static String kind(Field field) {
    return field
        .metadata()
        .getOrDefault(MetadataKeys.KIND, field.metadata().getOrDefault(TableSchema.KIND, ""));
  }

  private int findRowIds() {
    for (int column : columns.left()) {
      Field field = columns.fields.get(column);
      if (Set.of("control", "row_id").contains(kind(field))
          && field.type().equals(RowId.ARROW_TYPE)) {
        columns.take(column);
        return column;
      }
    }
    return -1;
  }

  private void findIndexes(
      @Nullable List<Column> first, boolean staticChunk, Consumer<String> notes) {
    for (int column : options.isStatic() ? List.<Integer>of() : columns.left()) {
      Field field = columns.fields.get(column);
      if (Set.of("index", "time").contains(kind(field))
          || field.metadata().containsKey(MetadataKeys.INDEX_NAME)) {
        columns.take(column);
        addIndex(
            Index.of(
                field.metadata().getOrDefault(MetadataKeys.INDEX_NAME, field.name()),
                columns,
                column,
                null,
                first == null ? null : first.get(column)));
      }
    }
    if (options.isStatic() || staticChunk || !indexes.isEmpty()) {
      return;
    }
    for (String index : options.indexes()) {
      String name = columns.find(index) >= 0 ? index : ConversionOptions.columnOf(index);
      if (columns.find(name) >= 0 || !options.indexesOptional()) {
        int column = columns.take(name, "‹index›");
        addIndex(
            Index.of(
                name,
                columns,
                column,
                name.equals(index) ? null : unitOf(index),
                first == null ? null : first.get(column)));
        Column.Slot start =
            first == null || !name.equals(index) ? null : first.get(column).resolve(0);
        if (start != null
            && (start.column().type().kind().isFloat() || start.column().type().kind().isText())
            && String.valueOf(Values.get(start.column(), start.index()))
                .matches("(3[6-9]|4\\d)\\d{3}\\.\\d+")) {
          notes.accept(
              "column '"
                  + name
                  + "' is read as seconds; if these are a spreadsheet's numbers for days, format them as dates and save it again");
        }
      }
    }
    if (indexes.isEmpty()) {
      indexes.add(Index.ofRows("row_index"));
      String likely =
          columns.fields.stream()
              .filter(Index::looksLikeTime)
              .limit(10)
              .map(Field::name)
              .collect(Collectors.joining(", "));
      notes.accept(
          "the rows are numbered on the timeline row_index; ‹index› COLUMN makes a timeline of a column"
              + (likely.isEmpty() ? "" : ", and these look like times: " + likely));
    }
  }

  private static @Nullable TimeResolution unitOf(String index) {
    String column = ConversionOptions.columnOf(index);
    return Stream.of(TimeResolution.values())
        .filter(unit -> index.equals(column + ":" + unit))
        .findAny()
        .orElse(null);
  }

  private void addIndex(Index index) {
    if (indexes.stream().anyMatch(other -> other.timeline.name().equals(index.timeline.name()))) {
      throw columns.misuse("two columns are the timeline '" + index.timeline.name() + "'");
    }
    indexes.add(index);
    indexes.sort(Comparator.comparing(each -> each.timeline));
  }

  private @Nullable EntityPath rowsEntity() {
    return entityColumn >= 0 ? null : defaultEntity;
  }

  private void addMap(String map) {
    Matcher parts = MAP.matcher(map);
    if (!parts.matches()) {
      throw columns.misuse(
          "‹map› '" + map + "' is not of the form x,y,z=/robot:Points3D:positions");
    }
    ComponentSpec spec = component(parts.group(3), parts.group(4));
    int[] sources =
        Stream.of(parts.group(1).split(",", -1))
            .mapToInt(name -> columns.take(name, "‹map›"))
            .toArray();
    DataType wanted = spec.type().element();
    boolean vector = wanted.kind() == TypeKind.FIXED_LIST;
    boolean numbers =
        sources.length == (vector ? wanted.size() : 1)
            && Cells.isNumeric((vector ? wanted.element() : wanted).kind())
            && IntStream.of(sources)
                .allMatch(column -> Cells.isNumeric(columns.plainType(column).kind()));
    DataType given = columns.plainType(sources[0]);
    numbers |=
        vector
            && sources.length == 1
            && (given.kind() == TypeKind.LIST || given.kind() == TypeKind.FIXED_LIST)
            && Cells.isNumeric(given.element().kind());
    if (!numbers
        && (sources.length > 1
            || wanted.kind() != columns.plainType(sources[0]).kind()
            || !wanted.children().isEmpty())) {
      throw columns.misuse(
          "‹map›: "
              + spec.name()
              + " holds "
              + wanted
              + ", which cannot be made of "
              + IntStream.of(sources)
                  .mapToObj(
                      column ->
                          columns.fields.get(column).name()
                              + " ("
                              + columns.plainType(column)
                              + ")")
                  .collect(Collectors.joining(", ")));
    }
    add(
        spec,
        parts.group(2).isEmpty() ? rowsEntity() : EntityPath.parse(parts.group(2)),
        null,
        false,
        numbers ? Cells.Shape.NUMBERS : Cells.Shape.SINGLE,
        sources);
  }

  private ComponentSpec component(String archetype, String field) {
    try {
      return Archetypes.all().stream()
          .filter(known -> known.shortName().equals(archetype))
          .findAny()
          .orElseThrow(
              () ->
                  columns.misuse(
                      "‹map›: unknown archetype '"
                          + archetype
                          + "'; the archetypes are: "
                          + Archetypes.all().stream()
                              .map(Archetype::shortName)
                              .collect(Collectors.joining(", "))))
          .field(field);
    } catch (IllegalArgumentException e) {
      throw columns.misuse("‹map›: " + e.getMessage());
    }
  }

  private void addColumn(int column) {
    Field field = columns.fields.get(column);
    DataType type = columns.plainType(column);
    Matcher parts = ENTITY_AND_COMPONENT.matcher(field.name());
    String path =
        field
            .metadata()
            .getOrDefault(MetadataKeys.ENTITY_PATH, parts.matches() ? parts.group(1) : null);
    EntityPath entity = path == null ? rowsEntity() : EntityPath.parse(path);
    String name =
        field
            .metadata()
            .getOrDefault(MetadataKeys.COMPONENT, parts.matches() ? parts.group(2) : field.name());
    ComponentDescriptor descriptor =
        new ComponentDescriptor(
            name,
            field.metadata().get(MetadataKeys.ARCHETYPE),
            field.metadata().get(MetadataKeys.COMPONENT_TYPE));
    boolean isStatic = "true".equals(field.metadata().get(MetadataKeys.IS_STATIC));
    ComponentSpec scalars = Archetypes.SCALARS.field("scalars");
    if (Cells.isNumeric(type.kind())
        && (name.equals(scalars.name()) || (options.scalars() && descriptor.archetype() == null))) {
      add(
          scalars,
          entity,
          name.equals(scalars.name()) ? null : name,
          isStatic,
          Cells.Shape.NUMBERS,
          column);
    } else if (type.kind() == TypeKind.LIST && !field.metadata().containsKey(TableSchema.FLAT)) {
      add(
          ComponentSpec.of(descriptor, type.element()),
          entity,
          null,
          isStatic,
          Cells.Shape.LIST,
          column);
    } else {
      add(ComponentSpec.of(descriptor, type), entity, null, isStatic, Cells.Shape.SINGLE, column);
    }
  }

  private void add(
      ComponentSpec spec,
      @Nullable EntityPath entity,
      @Nullable String child,
      boolean isStatic,
      Cells.Shape shape,
      int... sources) {
    EntityPath target = entity == null || child == null ? entity : entity.child(child);
    String below = entity == null ? child : null;
    int form =
        slots.merge(
                List.of(String.valueOf(target), String.valueOf(below), spec.name()),
                1,
                Integer::sum)
            - 1;
    // A query's result has a column for each type that a component was logged with.
    if (form > 0 && !sparseTimes) {
      throw columns.misuse(
          "two columns are the component '"
              + spec.name()
              + "' of "
              + (target == null ? "each entity" : target));
    }
    components.add(
        new Cells(spec, form, target, below, isStatic || indexes.isEmpty(), shape, sources));
  }

  String nameOf(int column) {
    return columns.fields.get(column).name();
  }
}
