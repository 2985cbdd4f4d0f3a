package dev.millrace.importer.ros2;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.store.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/**
 * What a bag's metadata.yaml says. The recorder writes that last, so after a crash the files are
 * found by their names.
 *
 * @param packsMessages whether each message is compressed by itself
 * @param custom the keys and values that the user gave the recorder
 */
record BagMetadata(
    List<Path> files, boolean packsMessages, @Nullable Long start, Map<String, String> custom) {
  private static final String FILE = "metadata.yaml";
  private static final String ROOT = "rosbag2_bagfile_information";
  private static final int MAX_CHARACTERS = 64 << 20;
  private static final Pattern PART = Pattern.compile("(.+)_(\\d{1,9})\\.(mcap|db3)(\\.zstd)?");

  static boolean isBag(Path folder) {
    try {
      if (Files.isRegularFile(folder.resolve(FILE))) {
        try (InputStream in = Files.newInputStream(folder.resolve(FILE))) {
          if (new String(in.readNBytes(4096), UTF_8).contains(ROOT)) {
            return true;
          }
        }
      }
      return !numberedFiles(folder).isEmpty();
    } catch (IOException e) {
      return false;
    }
  }

  /** The recorder names its files after the folder, and numbers them. */
  private static List<Path> numberedFiles(Path folder) throws IOException {
    String name = String.valueOf(folder.toAbsolutePath().normalize().getFileName());
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> PART.matcher(String.valueOf(file.getFileName())))
          .filter(part -> part.matches() && part.group(1).equals(name))
          .sorted(Comparator.comparing(part -> Integer.parseInt(part.group(2))))
          .map(part -> folder.resolve(part.group()))
          .toList();
    }
  }

  static BagMetadata of(Path folder, Consumer<InputException> warnings) throws IOException {
    Path file = folder.resolve(FILE);
    if (!Files.exists(file) || Files.size(file) == 0) {
      warnings.accept(
          new InputException(
              folder.toString(),
              "the bag has no " + FILE + ", so its recorder may not have finished"));
      return new BagMetadata(numberedFiles(folder), false, null, Map.of());
    }
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(MAX_CHARACTERS);
    options.setMaxAliasesForCollections(1 << 16);
    Map<?, ?> bag;
    try (InputStream in = Files.newInputStream(file)) {
      bag = map(map(new Yaml(new SafeConstructor(options)).load(in)).get(ROOT));
    } catch (YAMLException e) {
      throw new InputException(
          file.toString(),
          e instanceof MarkedYAMLException marked && marked.getProblemMark() != null
              ? "line " + (marked.getProblemMark().getLine() + 1) + ": " + marked.getProblem()
              : String.valueOf(e.getMessage()));
    }
    if (!(bag.get("relative_file_paths") instanceof List<?> names)) {
      throw new InputException(file.toString(), "it has no list of relative_file_paths");
    }
    String format = bag.get("compression_format") instanceof String text ? text : "";
    if (!format.isEmpty() && !format.equalsIgnoreCase("zstd")) {
      throw new InputException(file.toString(), "the compression '" + format + "' is unknown");
    }
    // Early releases put the folder's name before each file's, and no file of a bag lies outside
    // it.
    List<Path> files =
        names.stream()
            .map(name -> folder.resolve(text(name).replaceFirst("(?s).*[/\\\\]", "")))
            .toList();
    files.forEach(
        part -> {
          if (!Files.isRegularFile(part)) {
            throw new InputException(
                part.toString(),
                "this part of the bag is missing; the other parts can be given as files");
          }
        });
    Map<String, String> custom = new TreeMap<>();
    map(bag.get("custom_data")).forEach((key, value) -> custom.put(text(key), text(value)));
    Long start =
        map(bag.get("starting_time")).get("nanoseconds_since_epoch") instanceof Number time
                && time.longValue() != Long.MAX_VALUE
            ? time.longValue()
            : null;
    return new BagMetadata(
        files, "message".equalsIgnoreCase(text(bag.get("compression_mode"))), start, custom);
  }

  private static Map<?, ?> map(@Nullable Object value) {
    return value instanceof Map<?, ?> map ? map : Map.of();
  }

  /** Aliases can make a small collection expand without bound, so only scalars are text. */
  private static String text(@Nullable Object value) {
    return value == null || value instanceof Map || value instanceof Collection
        ? ""
        : value.toString();
  }
}
