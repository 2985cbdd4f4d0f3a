package dev.millrace.dataframe;

import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.internal.dataframe.IndexText;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says how a table becomes a recording. Each component stands for an option of {@code millrace
 * convert}.
 *
 * @param indexes the columns that become timelines. Each is {@code
 *     [TIMELINE=]COLUMN[+COLUMN][:UNIT]}, such as {@code time:ms} or {@code stamp=sec+nanosec}.
 *     Without any, the rows are numbered.
 * @param indexesOptional whether an index is ignored if the table lacks its columns. A query needs
 *     this, because its index may name a timeline of another input.
 * @param isStatic whether the rows become static data, without timelines
 * @param skipNullTimes whether a row without a time is left out, instead of being an error
 * @param entity the entity of the columns that do not name their own. With an entity column, it is
 *     the parent of the paths in that column.
 * @param entityColumn the column that gives each row's entity
 * @param scalars whether each column of numbers becomes a series that Rerun's viewer plots
 * @param maps rules that gather columns into one of Rerun's components, each {@code
 *     COLUMN,...=/ENTITY:Archetype:field}
 * @param zone the time zone of dates that state none; null for UTC
 * @param timeOffset added to every timestamp and duration on a timeline
 */
public record ConversionOptions(
    List<String> indexes,
    boolean indexesOptional,
    boolean isStatic,
    boolean skipNullTimes,
    @Nullable String entity,
    @Nullable String entityColumn,
    boolean scalars,
    List<String> maps,
    @Nullable ZoneId zone,
    Duration timeOffset) {
  private static final String PREFIX = "millrace:";
  private static final String METADATA = "the schema's metadata";
  private static final List<String> KEYS =
      List.of(
          "index",
          "static",
          "skip_null_times",
          "entity",
          "entity_column",
          "scalars",
          "map",
          "timezone",
          "time_offset");

  public ConversionOptions {
    indexes = List.copyOf(indexes);
    maps = List.copyOf(maps);
  }

  /** Options without a time zone or an offset. */
  public ConversionOptions(
      List<String> indexes,
      boolean indexesOptional,
      boolean isStatic,
      boolean skipNullTimes,
      @Nullable String entity,
      @Nullable String entityColumn,
      boolean scalars,
      List<String> maps) {
    this(
        indexes,
        indexesOptional,
        isStatic,
        skipNullTimes,
        entity,
        entityColumn,
        scalars,
        maps,
        null,
        Duration.ZERO);
  }

  /**
   * Returns a copy with a time zone such as Europe/Berlin or +02:00, and an offset such as 1.2s or
   * -250ms. Either may be null.
   *
   * @throws ConversionException if the zone or the offset cannot be read
   */
  public ConversionOptions withTimes(@Nullable String zoneName, @Nullable String offset) {
    try {
      return new ConversionOptions(
          indexes,
          indexesOptional,
          isStatic,
          skipNullTimes,
          entity,
          entityColumn,
          scalars,
          maps,
          zoneName == null ? null : ZoneId.of(zoneName),
          Duration.ofNanos(offset == null ? 0 : TimeText.parse(TimeType.DURATION, offset)));
    } catch (DateTimeException e) {
      throw new ConversionException(
          "‹timezone›", "'" + zoneName + "' is no zone, such as Europe/Berlin, UTC or +02:00");
    } catch (MalformedDataException e) {
      throw new ConversionException("‹time-offset›", String.valueOf(e.getMessage()));
    }
  }

  /**
   * Reads the options from a schema's metadata. The keys are named after the command's options,
   * such as {@code millrace:index} and {@code millrace:entity_column}. Indexes are separated by
   * commas, and maps by semicolons.
   *
   * @throws ConversionException for an unknown key, or a flag that is neither true nor false
   */
  public static ConversionOptions of(Map<String, String> metadata) {
    for (String key : metadata.keySet()) {
      if (key.startsWith(PREFIX)
          && !KEYS.contains(key.substring(PREFIX.length()))
          && !Set.of(TableSchema.DATAFRAME, TableSchema.QUERY_INDEX, TableSchema.NOTES)
              .contains(key)) {
        throw new ConversionException(
            METADATA,
            "unknown key '" + key + "'; after " + PREFIX + " may come: " + String.join(", ", KEYS));
      }
    }
    return new ConversionOptions(
            list(metadata, "index", ","),
            false,
            flag(metadata, "static"),
            flag(metadata, "skip_null_times"),
            metadata.get(PREFIX + "entity"),
            metadata.get(PREFIX + "entity_column"),
            flag(metadata, "scalars"),
            list(metadata, "map", ";"))
        .withTimes(metadata.get(PREFIX + "timezone"), metadata.get(PREFIX + "time_offset"));
  }

  private static List<String> list(Map<String, String> metadata, String key, String separator) {
    return Stream.of(metadata.getOrDefault(PREFIX + key, "").split(separator, -1))
        .map(String::strip)
        .filter(part -> !part.isEmpty())
        .toList();
  }

  private static boolean flag(Map<String, String> metadata, String key) {
    String value = metadata.getOrDefault(PREFIX + key, "false");
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new ConversionException(
          METADATA, PREFIX + key + " is true or false, not '" + value + "'");
    }
    return value.equalsIgnoreCase("true");
  }

  /**
   * The name of the timeline that an index makes: {@code t} for both {@code t=time:ms} and {@code
   * t:ms}.
   */
  public static String columnOf(String index) {
    return IndexText.parse(index, name -> false).timeline();
  }

  /**
   * Every column name that an index could refer to. A name may itself contain a colon, a plus or an
   * equals sign, so only the table's columns can settle which is meant.
   */
  public static List<String> columnsOf(String index) {
    List<String> names = new ArrayList<>();
    IndexText.parse(index, name -> !names.add(name));
    return names;
  }
}
