package dev.millrace.spark;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * The options of a load or a save. Case, hyphens and underscores in their names are ignored. An
 * option with a dot in its name is a Hadoop setting.
 */
public record Options(Map<String, String> given) implements Serializable {
  public static final String APPLICATION_ID = "application_id";
  public static final String RECORDING_ID = "recording_id";

  public static Options of(Map<String, String> given) {
    return new Options(
        Map.copyOf(
            given instanceof CaseInsensitiveStringMap map ? map.asCaseSensitiveMap() : given));
  }

  private static String plain(String name) {
    return name.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
  }

  public void requireAmong(List<String> known) {
    Set<String> names =
        Stream.concat(
                known.stream(),
                Stream.of("path", "paths", "provider", "location", "owner", "comment", "external"))
            .map(Options::plain)
            .collect(Collectors.toSet());
    for (String name : given.keySet()) {
      if (!name.contains(".") && !names.contains(plain(name))) {
        throw new IllegalArgumentException(
            "unknown option '" + name + "'; the options are: " + String.join(", ", known));
      }
    }
  }

  public @Nullable String text(String name) {
    return given.entrySet().stream()
        .filter(entry -> plain(entry.getKey()).equals(plain(name)))
        .map(Map.Entry::getValue)
        .findAny()
        .orElse(null);
  }

  public boolean flag(String name, boolean otherwise) {
    String text = text(name);
    if (text != null && !text.matches("(?i)true|false")) {
      throw new IllegalArgumentException(
          "option " + name + " is true or false, not '" + text + "'");
    }
    return text == null ? otherwise : Boolean.parseBoolean(text);
  }

  /** An option's value, split at each comma that does not follow a backslash. */
  public List<String> list(String name) {
    return Stream.ofNullable(text(name))
        .flatMap(text -> Stream.of(text.split("(?<!\\\\),", -1)))
        .map(part -> part.replace("\\,", ",").strip())
        .filter(part -> !part.isEmpty())
        .toList();
  }

  public List<String> paths() {
    List<String> paths = new ArrayList<>(Stream.ofNullable(text("path")).toList());
    try {
      paths.addAll(
          List.of(
              new ObjectMapper()
                  .readValue(Objects.requireNonNullElse(text("paths"), "[]"), String[].class)));
    } catch (JacksonException e) {
      throw new IllegalArgumentException("option paths is not a JSON list of strings", e);
    }
    if (paths.isEmpty()) {
      throw new IllegalArgumentException("rrd needs a path");
    }
    return paths;
  }

  /** The session's Hadoop settings, overridden by the Hadoop settings among these options. */
  public Configuration hadoop() {
    Configuration settings = SparkSession.active().sessionState().newHadoopConf();
    given.forEach(
        (name, value) -> {
          if (name.contains(".")) {
            settings.set(name, value);
          }
        });
    return settings;
  }

  /**
   * A path's file system. It neither reads nor writes Hadoop's hidden checksum files, which go
   * stale when another program replaces a file.
   */
  public static FileSystem fileSystem(Path path, Configuration hadoop) throws IOException {
    FileSystem system = path.getFileSystem(hadoop);
    return system instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : system;
  }

  public static JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext());
  }
}
