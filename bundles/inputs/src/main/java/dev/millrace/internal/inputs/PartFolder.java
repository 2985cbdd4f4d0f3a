package dev.millrace.internal.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.dataframe.text.Dates;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder of Parquet files that are one table, as Spark and pandas write it. Folders named {@code
 * KEY=VALUE} on the way to a part give it further columns, and names that begin with a dot or an
 * underscore are passed over.
 */
final class PartFolder {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  final Path folder;

  /** The Parquet files, sorted so that part-2 comes before part-10. */
  final List<Path> parts;

  private PartFolder(Path folder, List<Path> parts) {
    this.folder = folder;
    this.parts = parts;
  }

  /** Null for a file, a data directory, or a folder without parts. */
  static @Nullable PartFolder of(Path folder) {
    if (!Files.isDirectory(folder) || Files.exists(folder.resolve("manifest.json"))) {
      return null;
    }
    try (Stream<Path> files = Files.walk(folder, 16, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> parts =
          files
              .filter(
                  file ->
                      file.toString().toLowerCase(Locale.ROOT).matches(".*\\.(parquet|parq|pq)")
                          && Files.isRegularFile(file))
              .filter(
                  file ->
                      names(folder, file).stream()
                          .noneMatch(
                              name ->
                                  name.startsWith(".")
                                      || (name.startsWith("_") && !name.contains("="))))
              .sorted(Comparator.comparing(file -> EntityPath.of(names(folder, file))))
              .toList();
      if (!parts.isEmpty() && Files.exists(folder.resolve("_delta_log"))) {
        throw new InputException(
            folder.toString(),
            "this is a Delta table, whose folder may hold deleted rows too; save it as plain Parquet first");
      }
      return parts.isEmpty() ? null : new PartFolder(folder, parts);
    } catch (IOException e) {
      throw new InputException(folder.toString(), InputException.describe(e));
    } catch (UncheckedIOException e) {
      throw new InputException(
          folder.toString(), InputException.describe(requireNonNull(e.getCause())));
    }
  }

  private static List<String> names(Path folder, Path part) {
    List<String> names = new ArrayList<>();
    folder.relativize(part).forEach(name -> names.add(name.toString()));
    return names;
  }

  /** The values that a part's folders give, by key. One that is null is left out. */
  private Map<String, String> keysOf(Path part) {
    Map<String, String> keys = new LinkedHashMap<>();
    List<String> names = names(folder, part);
    for (String name : names.subList(0, names.size() - 1)) {
      String[] pair = name.split("=", 2);
      if (pair.length == 2 && !pair[1].equals(NULL)) {
        keys.put(decoded(pair[0]), decoded(pair[1]));
      }
    }
    return keys;
  }

  private static String decoded(String text) {
    return URLDecoder.decode(
        text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }

  /**
   * The columns that the folders give: whole numbers or dates if all their values are, and
   * otherwise text.
   */
  List<Field> keys() {
    Map<String, List<String>> values = new LinkedHashMap<>();
    parts.forEach(
        part ->
            keysOf(part)
                .forEach(
                    (key, value) ->
                        values.computeIfAbsent(key, unused -> new ArrayList<>()).add(value)));
    return values.entrySet().stream()
        .map(key -> new Field(key.getKey(), typeOf(key.getValue()), true))
        .toList();
  }

  private static DataType typeOf(List<String> values) {
    return values.stream().allMatch(value -> value.matches("0|-?[1-9]\\d{0,17}"))
        ? DataType.of(TypeKind.INT64)
        : values.stream().allMatch(value -> value.matches("\\d{4}-.*") && date(value) != Dates.NONE)
            ? DataType.timestamp(TimeResolution.NANOSECOND, "")
            : DataType.of(TypeKind.UTF8);
  }

  private static long date(String text) {
    return Dates.parse(text, TextHints.DateOrder.YEAR_FIRST);
  }

  /** A part's value in one of those columns, as {@link Values#add} takes it. */
  @Nullable Object valueOf(Field key, Path part) {
    String text = keysOf(part).get(key.name());
    return text == null || key.type().kind() == TypeKind.UTF8
        ? text
        : (Object) (key.type().kind() == TypeKind.INT64 ? Long.parseLong(text) : date(text));
  }
}
