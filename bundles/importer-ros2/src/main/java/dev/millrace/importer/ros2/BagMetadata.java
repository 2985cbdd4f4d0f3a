package dev.millrace.importer.ros2;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.store.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * The contents of a bag's metadata.yaml. The recorder writes that file last, so after a crash the
 * bag's files are found by their names instead.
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
    Map<String, Node> bag;
    try (Reader in = new UnicodeReader(Files.newInputStream(file))) {
      // The tree of nodes has each value as it was written. Loading it as Java objects would turn
      // the
      // user's serial number 007 into 7, and the version 1.10 into 1.1.
      bag = map(map(new Yaml(options).compose(in)).get(ROOT));
    } catch (YAMLException | IllegalArgumentException e) {
      throw new InputException(
          file.toString(),
          e instanceof MarkedYAMLException marked && marked.getProblemMark() != null
              ? "line " + (marked.getProblemMark().getLine() + 1) + ": " + marked.getProblem()
              : String.valueOf(e.getMessage()));
    }
    if (!(bag.get("relative_file_paths") instanceof SequenceNode names)) {
      throw new InputException(file.toString(), "it has no list of relative_file_paths");
    }
    String format = text(bag.get("compression_format"));
    if (!format.isEmpty() && !format.equalsIgnoreCase("zstd")) {
      throw new InputException(file.toString(), "the compression '" + format + "' is unknown");
    }

    List<Path> files = names.getValue().stream().map(name -> partOf(folder, text(name))).toList();
    files.forEach(
        part -> {
          if (!Files.isRegularFile(part)) {
            throw new InputException(
                part.toString(),
                "this part of the bag is missing; the other parts can be given as files");
          }
        });
    Map<String, String> custom = new TreeMap<>();
    map(bag.get("custom_data")).forEach((key, value) -> custom.put(key, text(value)));
    Long start = time(text(map(bag.get("starting_time")).get("nanoseconds_since_epoch")));
    return new BagMetadata(
        files, "message".equalsIgnoreCase(text(bag.get("compression_mode"))), start, custom);
  }

  /**
   * Early releases put the folder's name before each file's name. Only the last part of a path is
   * used, so a bag cannot name a file outside its folder.
   */
  private static Path partOf(Path folder, String listed) {
    try {
      return folder.resolve(
          listed.substring(1 + Math.max(listed.lastIndexOf('/'), listed.lastIndexOf('\\'))));
    } catch (InvalidPathException e) {
      throw new InputException(
          folder.resolve(FILE).toString(),
          "relative_file_paths has a name that no file can have: " + e.getReason());
    }
  }

  /** Null for text that is no time. A bag without messages states the greatest time. */
  private static @Nullable Long time(String text) {
    try {
      long nanos = Long.parseLong(text);
      return nanos == Long.MAX_VALUE ? null : nanos;
    } catch (NumberFormatException noTime) {
      return null;
    }
  }

  /** Empty for anything but a mapping. */
  private static Map<String, Node> map(@Nullable Node node) {
    Map<String, Node> entries = new HashMap<>();
    if (node instanceof MappingNode mapping) {
      mapping
          .getValue()
          .forEach(entry -> entries.put(text(entry.getKeyNode()), entry.getValueNode()));
    }
    return entries;
  }

  /** Aliases can make a small collection expand without bound, so only scalars are text. */
  private static String text(@Nullable Node node) {
    return node instanceof ScalarNode scalar && !scalar.getTag().equals(Tag.NULL)
        ? scalar.getValue()
        : "";
  }
}
