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
 * What a user has said about a table's columns.
 *
 * @param indexes each {@code COLUMN} or {@code COLUMN+COLUMN}, perhaps after {@code TIMELINE=} and
 *     before {@code :UNIT}
 * @param indexesOptional whether a table may lack them, as when they are a query's too
 * @param entity for the columns that name none, and above the paths of an entity column
 * @param maps each {@code COLUMN,...=/ENTITY:Archetype:field}
 * @param zone that of the times which have none; null for UTC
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

  /** With times taken as they stand. */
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
   * With a zone such as Europe/Berlin or +02:00, and an offset such as 1.2s or -250ms. Either may
   * be null.
   *
   * @throws ConversionException if one is no such thing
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
   * Reads the options in a schema's metadata, whose keys are those of the flags: {@code
   * millrace:index}, {@code millrace:entity_column}. Indexes are separated by commas, and maps by
   * semicolons.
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
   * The name of an index's timeline: what stands before its equals sign, or else all of it but its
   * unit.
   */
  public static String columnOf(String index) {
    return IndexText.parse(index, name -> false).timeline();
  }

  /** Every name that could be a column of an index. Which of them are depends on the table. */
  public static List<String> columnsOf(String index) {
    List<String> names = new ArrayList<>();
    IndexText.parse(index, name -> !names.add(name));
    return names;
  }
}
