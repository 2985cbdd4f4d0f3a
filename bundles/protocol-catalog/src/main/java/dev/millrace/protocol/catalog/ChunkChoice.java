package dev.millrace.protocol.catalog;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.TimeRange;
import dev.millrace.protocol.catalog.wire.Wire;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Picks the chunks of an entity that a dataframe query could need. The client computes the rows
 * itself, so extra chunks are harmless, but a missing one would make its answer wrong.
 */
final class ChunkChoice {
  private ChunkChoice() {}

  static Predicate<ChunkHandle> of(
      Wire.QueryDatasetRequest request, Collection<ChunkHandle> chunks) {
    Predicate<ChunkHandle> temporal =
        request.getExcludeTemporal() ? chunk -> false : temporal(request.getQuery(), chunks);
    return chunk -> chunk.schema().isStatic() ? !request.getExcludeStatic() : temporal.test(chunk);
  }

  private static Predicate<ChunkHandle> temporal(
      Wire.QueryDatasetRequest.Query query, Collection<ChunkHandle> chunks) {
    Wire.QueryDatasetRequest.LatestAt latest = query.getLatestAt();
    if ((!query.hasLatestAt() && !query.hasRange()) || latest.getPerSegmentValuesCount() > 0) {
      return chunk -> true;
    }
    Predicate<ChunkHandle> wanted = chunk -> false;
    if (query.hasRange()) {
      Wire.QueryDatasetRequest.Range range = query.getRange();
      wanted =
          overlapping(
              range.getIndex(),
              range.hasEnds()
                  ? new TimeRange(range.getEnds().getStart(), range.getEnds().getEnd())
                  : TimeRange.ALL);
    }
    if (latest.hasIndex()) {
      String timeline = latest.getIndex().getTimeline().getText();
      long at = latest.hasAt() ? latest.getAt() : Long.MAX_VALUE;
      Map<String, Long> floors = new HashMap<>();
      wanted =
          wanted.or(
              overlapping(latest.getIndex(), new TimeRange(Long.MIN_VALUE, at))
                  .and(
                      chunk ->
                          chunk.schema().components().stream()
                              .anyMatch(
                                  component ->
                                      keepsOlder(component)
                                          || requireNonNull(chunk.range(timeline)).max()
                                              >= floors.computeIfAbsent(
                                                  component.name(),
                                                  name -> floor(chunks, name, timeline, at)))));
    }
    return wanted;
  }

  /**
   * Whether older cells of a component matter too, and not only the latest. Transforms are kept for
   * each child frame, and a video sample can be decoded only with the samples before it.
   */
  private static boolean keepsOlder(ComponentSpec component) {
    return component.name().endsWith(":child_frame") || component.name().startsWith("VideoStream:");
  }

  private static Predicate<ChunkHandle> overlapping(
      Wire.QueryDatasetRequest.Index index, TimeRange asked) {
    return chunk ->
        Optional.ofNullable(chunk.range(index.getTimeline().getText()))
            .filter(asked::overlaps)
            .isPresent();
  }

  /**
   * A lower bound on the time of the component's latest cell at {@code at}. It is the latest start
   * among the chunks that have a value of the component and end by then.
   */
  private static long floor(
      Collection<ChunkHandle> chunks, String component, String timeline, long at) {
    List<ChunkHandle> earlier =
        chunks.stream()
            .filter(
                chunk ->
                    chunk.schema().componentIndex(component) >= 0
                        && Optional.ofNullable(chunk.range(timeline))
                            .filter(range -> range.max() <= at)
                            .isPresent())
            .sorted(
                Comparator.comparing(
                    chunk -> requireNonNull(chunk.range(timeline)).min(),
                    Comparator.reverseOrder()))
            .toList();
    return earlier.stream()
        .filter(chunk -> chunk.hasValues(component))
        .mapToLong(chunk -> requireNonNull(chunk.range(timeline)).min())
        .findFirst()
        .orElse(Long.MIN_VALUE);
  }
}
