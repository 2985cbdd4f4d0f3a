package dev.millrace.internal.hub;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A dataframe query as a user writes it, in the flags of {@code query} or in a Flight ticket. A
 * part that is null or empty was not given.
 *
 * @param entity if given, the result is that entity's table, with a row for each logged row
 * @param contents the rules of an {@link dev.millrace.chunk.EntityFilter}
 */
public record QueryRequest(
    RecordingChoice choice,
    @Nullable String entity,
    @Nullable String index,
    List<String> contents,
    Span span,
    List<String> at,
    @Nullable String maxAge,
    @Nullable String notNull,
    List<String> select,
    Set<Flag> flags) {
  /** The query's on/off options. Each is named after its key in a ticket. */
  public enum Flag {
    STATIC,
    FILL_LATEST_AT,
    LOGGED_AT,
    ALL_ROWS,
    FLAT,
    EXPLODE,
    LONG;

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public QueryRequest {
    contents = List.copyOf(contents);
    at = List.copyOf(at);
    select = List.copyOf(select);
    flags = Set.copyOf(flags);
  }

  /** A query for all columns of some entities. */
  public static QueryRequest of(
      RecordingChoice choice,
      @Nullable String index,
      List<String> contents,
      Span span,
      Flag... flags) {
    return new QueryRequest(
        choice, null, index, contents, span, List.of(), null, null, List.of(), Set.of(flags));
  }

  /**
   * A query for some columns of one entity's table, over the same recordings and range as this one.
   * An empty list means all columns.
   */
  public QueryRequest forEntity(String path, List<String> columns) {
    return new QueryRequest(
        choice, path, index, List.of(), span, List.of(), null, null, columns, Set.of());
  }

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }
}
