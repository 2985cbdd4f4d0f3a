package dev.millrace.dataframe;

import dev.millrace.api.table.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user has said about a table's columns.
 *
 * @param indexes each {@code COLUMN}, or {@code COLUMN:UNIT} with s, ms, us or ns
 * @param indexesOptional whether a table may lack them, as when they are a query's too
 * @param entity for the columns that name none, and above the paths of an entity column
 * @param maps each {@code COLUMN,...=/ENTITY:Archetype:field}
 */
public record ConversionOptions(
    List<String> indexes,
    boolean indexesOptional,
    boolean isStatic,
    boolean skipNullTimes,
    @Nullable String entity,
    @Nullable String entityColumn,
    boolean scalars,
    List<String> maps) {
  private static final String PREFIX = "millrace:";
  private static final String METADATA = "the schema's metadata";
  private static final List<String> KEYS =
      List.of("index", "static", "skip_null_times", "entity", "entity_column", "scalars", "map");
  private static final Pattern WITH_UNIT = Pattern.compile("(.+):(s|ms|us|ns)", Pattern.DOTALL);

  public ConversionOptions {
    indexes = List.copyOf(indexes);
    maps = List.copyOf(maps);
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
        list(metadata, "map", ";"));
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

  /** An index without its unit, which is also the name of its timeline. */
  public static String columnOf(String index) {
    Matcher parts = WITH_UNIT.matcher(index);
    return parts.matches() ? parts.group(1) : index;
  }
}
