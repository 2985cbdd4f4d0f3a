package dev.millrace.internal.dataframe;

import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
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
import org.jspecify.annotations.Nullable;

/** What each column of a table becomes. It is worked out once, and never changes. */
final class Plan {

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

  private final List<TextValues> texts = new ArrayList<>();
  private final List<String> unplotted = new ArrayList<>();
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
    List<Integer> left = columns.left();
    // In a table of keys and values, the key names the series.
    boolean keyed =
        entityColumn >= 0
            && left.size() == 1
            && columns.fields.get(left.get(0)).name().equalsIgnoreCase("value");
    left.forEach(column -> addColumn(column, keyed, first));
    if (!unplotted.isEmpty()) {
      notes.accept(
          "‹scalars› leaves out these columns, which hold no numbers: "
              + String.join(", ", unplotted));
    }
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
            Index.declared(
                field.metadata().getOrDefault(MetadataKeys.INDEX_NAME, field.name()),
                columns,
                new TimeGuess(columns, column, first),
                options));
      }
    }
    if (options.isStatic() || staticChunk || !indexes.isEmpty()) {
      return;
    }
    for (String index : options.indexes()) {
      IndexText text = IndexText.parse(index, name -> columns.find(name) >= 0);
      if (!options.indexesOptional()
          || text.columns().stream().allMatch(name -> columns.find(name) >= 0)) {
        addIndex(Index.chosen(text, columns, first, options));
      }
    }
    if (indexes.isEmpty()) {
      indexes.add(Index.ofRows("row_index", columns));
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

  private void addMap(String text) {
    MapRule rule = MapRule.of(text, columns);
    add(
        rule.spec(),
        rule.entity() == null ? rowsEntity() : rule.entity(),
        null,
        false,
        rule.shape(),
        rule.sources());
  }

  private void addColumn(int column, boolean keyed, @Nullable List<Column> first) {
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
    boolean plain =
        descriptor.archetype() == null && !field.metadata().containsKey(MetadataKeys.COMPONENT);
    boolean plotted =
        name.equals(scalars.name()) || (options.scalars() && descriptor.archetype() == null);
    String child = keyed || name.equals(scalars.name()) ? null : name;
    TextValues text =
        type.kind() == TypeKind.UTF8 && plain && (plotted || entityColumn >= 0)
            ? new TextValues(column, field, entityColumn)
            : null;
    if (text != null && (first == null || !text.isText(first))) {
      addTyped(text, descriptor, entity, child, plotted, isStatic);
      return;
    } else if (plotted && Cells.isNumeric(type.kind())) {
      add(scalars, entity, child, isStatic, Cells.Shape.NUMBERS, column);
      return;
    } else if (plotted && descriptor.archetype() == null && Cells.isListOfNumbers(type)) {
      add(scalars, entity, child, isStatic, Cells.Shape.SERIES, column);
      return;
    } else if (plotted && descriptor.archetype() == null && options.scalars()) {
      unplotted.add(field.name());
    }
    if (type.kind() == TypeKind.BINARY && field.metadata().containsKey(TableSchema.BLOB)) {
      add(
          ComponentSpec.of(descriptor, Archetypes.ENCODED_IMAGE.field("blob").type().element()),
          entity,
          null,
          isStatic,
          Cells.Shape.BYTES,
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

  /** A column of text becomes three, which {@link #widened} adds to each batch. */
  private void addTyped(
      TextValues text,
      ComponentDescriptor descriptor,
      @Nullable EntityPath entity,
      @Nullable String child,
      boolean plotted,
      boolean isStatic) {
    int numbers = columns.fields.size() + 3 * texts.size();
    texts.add(text);
    boolean fixed = isStatic || indexes.isEmpty();
    if (plotted) {
      add(
          Archetypes.SCALARS.field("scalars"),
          entity,
          child,
          isStatic,
          Cells.Shape.SERIES,
          numbers);
    } else {
      components.add(
          new Cells(
              ComponentSpec.of(descriptor, TextValues.NUMBERS.element()),
              -1,
              entity,
              null,
              fixed,
              Cells.Shape.LIST,
              numbers));
    }
    components.add(
        new Cells(
            ComponentSpec.of(descriptor, TextValues.FLAGS),
            -2,
            entity,
            null,
            fixed,
            Cells.Shape.SINGLE,
            numbers + 1));
    components.add(
        new Cells(
            ComponentSpec.of(descriptor, TextValues.TEXTS),
            descriptor.component().equals("Scalars:scalars") ? -3 : 0,
            entity,
            null,
            fixed,
            Cells.Shape.SINGLE,
            numbers + 2));
  }

  /** A batch with the typed columns that its text makes. For the thread that reads the table. */
  List<Column> widened(List<Column> batch) {
    List<Column> all = new ArrayList<>(batch);
    texts.forEach(text -> all.addAll(text.split(batch)));
    return all;
  }

  /**
   * Whether a component comes from a column that {@link #widened} adds. Such a component is left
   * out of chunks in which it has no value.
   */
  boolean isTyped(Cells cells) {
    return cells.firstSource() >= columns.fields.size();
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
