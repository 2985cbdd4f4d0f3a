package dev.millrace.spark.read;

import dev.millrace.chunk.EntityFilter;
import dev.millrace.spark.Options;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The options of a load, which are those of {@code millrace query}. */
record ReadOptions(
    @Nullable String recording,
    @Nullable String index,
    String contents,
    @Nullable String from,
    @Nullable String to,
    List<String> at,
    boolean fill,
    @Nullable String notNull,
    List<String> select,
    boolean allRows,
    boolean flat,
    List<String> lists,
    boolean isLong,
    boolean nanos,
    boolean skipDamage,
    boolean skipMissing)
    implements Serializable {
  private static final List<String> NAMES =
      List.of(
          "index",
          "static",
          "recording",
          "contents",
          "from",
          "to",
          "at",
          "fill-latest-at",
          "not-null",
          "select",
          "all-rows",
          "flat",
          "lists",
          "long",
          "nanos",
          "continue-on-error",
          "ignoreCorruptFiles",
          "ignoreMissingFiles",
          "mergeSchema",
          "recursiveFileLookup");

  /**
   * Parses the options. If both {@code index} and {@code static} are missing, {@link Fleet} reports
   * that later, when it can list the timelines.
   */
  static ReadOptions of(Options given) {
    given.requireAmong(NAMES);
    if (given.flag("static", false)
        && Stream.of("index", "from", "to", "at").anyMatch(name -> given.text(name) != null)) {
      throw new IllegalArgumentException(
          "option static cannot be combined with index, from, to or at");
    }
    String contents = Objects.requireNonNullElse(given.text("contents"), "/**");
    EntityFilter.parse(contents);
    return new ReadOptions(
        given.text("recording"),
        given.text("index"),
        contents,
        given.text("from"),
        given.text("to"),
        given.list("at"),
        given.flag("fill-latest-at", false),
        given.text("not-null"),
        given.list("select"),
        given.flag("all-rows", false),
        given.flag("flat", false),
        given.list("lists"),
        given.flag("long", false),
        given.flag("nanos", false),
        given.flag("continue-on-error", setting(given, "ignoreCorruptFiles")),
        setting(given, "ignoreMissingFiles"));
  }

  private static boolean setting(Options given, String name) {
    return given.flag(
        name, Boolean.parseBoolean(SparkSession.active().conf().get("spark.sql.files." + name)));
  }
}
