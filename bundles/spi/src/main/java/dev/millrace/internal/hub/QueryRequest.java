package dev.millrace.internal.hub;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dataframe query as users put it, in the flags of {@code query} or in a Flight ticket. What is
 * null or empty was not given.
 *
 * @param recording its id, or {@code APPLICATION/ID}
 * @param contents the rules of an {@link dev.millrace.chunk.EntityFilter}
 * @param flat whether a column in which every cell has one instance holds those, and no lists
 * @param isLong whether each entity has rows of its own, with its path in a column
 */
public record QueryRequest(
    @Nullable String recording,
    @Nullable String index,
    boolean isStatic,
    List<String> contents,
    @Nullable String from,
    @Nullable String to,
    List<String> at,
    boolean fillLatestAt,
    @Nullable String notNull,
    List<String> select,
    boolean allRows,
    boolean flat,
    boolean isLong) {
  public QueryRequest {
    contents = List.copyOf(contents);
    at = List.copyOf(at);
    select = List.copyOf(select);
  }
}
