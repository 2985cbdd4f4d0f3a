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
import dev.millrace.spark.Options;
import dev.millrace.spark.RrdSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
 * A dataframe as the conversion sees it: the columns that name a row's recording, and a table of
 * the others.
 */
final class Layout {
  private static final List<String> CONVERSION =
      List.of("index", "static", "skip-null-times", "entity", "entity-column", "scalars", "map");

  final TableSchema table;

  /** For each of the table's columns, its place in the dataframe. */
  final int[] places;

  final StructType schema;
  private final ConversionOptions conversion;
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
    this.application = List.of(schema.fieldNames()).indexOf(Options.APPLICATION_ID);
    this.recording = List.of(schema.fieldNames()).indexOf(Options.RECORDING_ID);
    this.places =
        IntStream.range(0, schema.size()).filter(i -> i != application && i != recording).toArray();
    List<Field> fields =
        IntStream.of(places).mapToObj(i -> ArrowTypes.field(schema.fields()[i])).toList();
    String index =
        fields.stream().filter(Layout::isTimeline).map(Field::name).findFirst().orElse(null);
    boolean allStatic =
        fields.stream()
            .allMatch(
                field ->
                    field.metadata().containsKey(MetadataKeys.IS_STATIC)
                        || field.metadata().containsKey(TableSchema.KIND));
    this.table =
        new TableSchema(
            fields,
            index != null || allStatic
                ? Map.of(TableSchema.QUERY_INDEX, Objects.requireNonNullElse(index, ""))
                : Map.of());
    Map<String, String> flags = new HashMap<>();
    CONVERSION.forEach(
        flag ->
            Optional.ofNullable(options.text(flag))
                .ifPresent(value -> flags.put("millrace:" + flag.replace('-', '_'), value)));
    this.conversion = ConversionOptions.of(flags);
  }

  private static boolean isTimeline(Field field) {
    return "index".equals(field.metadata().get(MetadataKeys.KIND));
  }

  /** Fails before any task has begun if the options do not suit the columns. */
  void check() {
    try {
      convert(
          fallback,
          () -> null,
          note -> LoggerFactory.getLogger(RrdSource.class).warn("{}: {}", name, note));
    } catch (MillraceException e) {
      throw new IllegalArgumentException(
          String.valueOf(e.getMessage()).replaceAll("(?<= )--(?=[a-z])", "option "));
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

  /** The columns that become timelines, those that the user names first. */
  List<String> indexes() {
    return Stream.concat(
            conversion.indexes().stream().map(ConversionOptions::columnOf),
            table.fields().stream().filter(Layout::isTimeline).map(Field::name))
        .filter(List.of(schema.fieldNames())::contains)
        .distinct()
        .toList();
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
