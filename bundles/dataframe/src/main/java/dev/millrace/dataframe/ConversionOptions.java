package dev.millrace.dataframe;

import dev.millrace.chunk.arrow.TimeResolution;
import java.util.List;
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
  public static final ConversionOptions DEFAULTS =
      new ConversionOptions(List.of(), false, false, false, null, null, false, List.of());

  private static final Pattern WITH_UNIT = Pattern.compile("(.+):(s|ms|us|ns)", Pattern.DOTALL);

  public ConversionOptions {
    indexes = List.copyOf(indexes);
    maps = List.copyOf(maps);
  }

  /** An index without its unit, which is also the name of its timeline. */
  public static String columnOf(String index) {
    Matcher parts = WITH_UNIT.matcher(index);
    return parts.matches() ? parts.group(1) : index;
  }

  static @Nullable TimeResolution unitOf(String index) {
    String column = columnOf(index);
    return Stream.of(TimeResolution.values())
        .filter(unit -> index.equals(column + ":" + unit))
        .findAny()
        .orElse(null);
  }
}
