package dev.millrace.spark.write;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.internal.text.SettingNames;
import dev.millrace.spark.Options;
import dev.millrace.spark.RrdSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Divides a dataframe's columns for saving. The id columns choose each row's recording, and the
 * others form the table that is converted to chunks.
 */
final class Layout {
  private static final List<String> CONVERSION =
      List.of(
          "index",
          "static",
          "skip-null-times",
          "entity",
          "entity-column",
          "scalars",
          "map",
          "timezone",
          "time-offset");

  /** The column that keeps the order of the rows through the shuffle. */
  static final String ORDINAL = "millrace_ordinal";

  final TableSchema table;

  /** For each of the table's columns, its place in the dataframe. */
  final int[] places;

  final StructType schema;
  private final ConversionOptions conversion;
  private final List<String> sortedBy;
  private final String name;
  private final StoreId fallback;
  private final int application;
  private final int recording;

  Layout(Options options, StructType schema) {
    options.requireAmong(Stream.concat(CONVERSION.stream(), Stream.of("recording")).toList());
    this.schema = schema;
    this.name = options.paths().get(0);
    this.fallback =
        StoreId.named(
            Objects.requireNonNullElse(options.text("recording"), new Path(name).getName()));
    this.application = place(Options.APPLICATION_ID);
    this.recording = place(Options.RECORDING_ID);
    this.places =
        IntStream.range(0, schema.size())
            .filter(
                i ->
                    i != application
                        && i != recording
                        && !schema.fields()[i].name().equals(ORDINAL))
            .toArray();
    Map<String, String> flags = new HashMap<>();
    CONVERSION.forEach(
        flag ->
            Optional.ofNullable(options.text(flag))
                .ifPresent(value -> flags.put("millrace:" + flag.replace('-', '_'), value)));
    ConversionOptions given = ConversionOptions.of(flags);
    List<Field> fields =
        IntStream.of(places).mapToObj(i -> ArrowTypes.field(schema.fields()[i])).toList();
    List<String> named =
        given.indexes().stream()
            .flatMap(index -> ConversionOptions.columnsOf(index).stream())
            .distinct()
            .toList();
    List<String> inherited = fields.stream().filter(Layout::isTimeline).map(Field::name).toList();
    boolean allStatic =
        fields.stream()
            .allMatch(
                field ->
                    field.metadata().containsKey(MetadataKeys.IS_STATIC)
                        || field.metadata().containsKey(TableSchema.KIND));
    this.sortedBy =
        Stream.concat(
                named.stream(),
                fields.stream()
                    .filter(field -> field.metadata().containsKey(TableSchema.QUERY_INDEX))
                    .map(Field::name))
            .filter(List.of(schema.fieldNames())::contains)
            .limit(1)
            .toList();
    // The conversion prefers timelines marked in the metadata to the option index. So if the user
    // names an index, remove the marks, and pass those timelines as further indexes.
    this.table =
        new TableSchema(
            fields.stream()
                .map(
                    field ->
                        !named.isEmpty() && isTimeline(field)
                            ? new Field(field.name(), field.type(), true)
                            : field)
                .toList(),
            !inherited.isEmpty()
                ? Map.of(TableSchema.QUERY_INDEX, inherited.get(0))
                : allStatic && named.isEmpty() ? Map.of(TableSchema.QUERY_INDEX, "") : Map.of());
    this.conversion =
        new ConversionOptions(
            named.isEmpty()
                ? List.of()
                : Stream.concat(
                        given.indexes().stream(),
                        fields.stream()
                            .filter(field -> isTimeline(field) && !named.contains(field.name()))
                            .map(
                                field ->
                                    field.name()
                                        + (field.type().kind().isInteger() ? ":sequence" : ":s")))
                    .toList(),
            false,
            given.isStatic(),
            given.skipNullTimes(),
            given.entity(),
            given.entityColumn(),
            given.scalars(),
            given.maps(),
            given.zone(),
            given.timeOffset());
  }

  private int place(String column) {
    return IntStream.range(0, schema.size())
        .filter(i -> schema.fields()[i].name().equalsIgnoreCase(column))
        .findFirst()
        .orElse(-1);
  }

  /** Whether a column was read as one entity's static data, and so repeats one value. */
  boolean repeats(int column) {
    Map<String, String> metadata = table.fields().get(column).metadata();
    return !conversion.isStatic()
        && metadata.containsKey(MetadataKeys.IS_STATIC)
        && metadata.containsKey(MetadataKeys.ENTITY_PATH);
  }

  private static boolean isTimeline(Field field) {
    return "index".equals(field.metadata().get(MetadataKeys.KIND));
  }

  /** Fails before any task has begun if the options do not suit the columns. */
  void check() {
    Set<String> seen = new HashSet<>();
    for (String column : schema.fieldNames()) {
      if (!seen.add(column.toLowerCase(Locale.ROOT))) {
        throw new IllegalArgumentException("two columns are called '" + column + "'; rename one");
      }
    }
    try {
      convert(
          fallback,
          () -> null,
          note -> LoggerFactory.getLogger(RrdSource.class).warn("{}: {}", name, note));
    } catch (MillraceException e) {
      throw new IllegalArgumentException(
          SettingNames.spelled(String.valueOf(e.getMessage()), "option "));
    }
  }

  Conversion convert(
      StoreId store, Supplier<@Nullable List<Column>> batches, Consumer<String> notes) {
    TableReader reader =
        new TableReader() {
          @Override
          public TableSchema schema() {
            return table;
          }

          @Override
          public @Nullable List<Column> next() {
            return batches.get();
          }
        };
    return new Conversion(
        reader, name + ", " + store, new Path(name).getName(), store, conversion, notes);
  }

  List<String> ids() {
    return IntStream.of(application, recording)
        .filter(i -> i >= 0)
        .mapToObj(i -> schema.fieldNames()[i])
        .toList();
  }

  /** The index to sort by, if there is one. */
  List<String> indexes() {
    return sortedBy;
  }

  StoreId storeOf(InternalRow row) {
    return StoreId.recording(
        id(row, application, fallback.applicationId()), id(row, recording, fallback.recordingId()));
  }

  private String id(InternalRow row, int place, String otherwise) {
    if (place >= 0 && row.isNullAt(place)) {
      throw new InputException(name, "a row's " + schema.fieldNames()[place] + " is null");
    }
    return place < 0 ? otherwise : row.get(place, schema.fields()[place].dataType()).toString();
  }
}
