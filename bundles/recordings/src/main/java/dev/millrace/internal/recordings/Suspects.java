package dev.millrace.internal.recordings;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TableRowIds;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the groups of an entity's temporal chunks that may have cells in common. Copies of a cell
 * share their component, their time and their row id, so data that arrived once and in order has no
 * such group, and nothing of it is loaded.
 */
final class Suspects {
  /**
   * A chunk, and where it comes from.
   *
   * @param position its place among the entity's chunks, where the first copy of a cell counts
   * @param origin equal for chunks that are known to have no cell in common
   */
  record Candidate(ChunkHandle chunk, int position, int origin) {}

  private record Bounded<T>(Candidate candidate, T first, T last) {}

  private Suspects() {}

  /** Each group is in order of position. */
  static List<List<Candidate>> groups(List<Candidate> all) {
    List<Bounded<RowId>> suspects = new ArrayList<>();
    RowIdRange tables = null;
    for (Candidate candidate : sharingTimes(all)) {
      RowIdRange ids = idsOf(candidate.chunk);
      if (ids != null) {
        suspects.add(new Bounded<>(candidate, ids.first(), ids.last()));
        tables = !TableRowIds.areIn(ids) ? tables : tables == null ? ids : tables.span(ids);
      }
    }
    if (tables != null && !TableRowIds.isOneSending(tables)) {
      // A table's rows get other ids each time that it is sent, so their ranges rule nothing out.
      RowIdRange wide = tables;
      suspects.replaceAll(
          one ->
              TableRowIds.areIn(new RowIdRange(one.first, one.last))
                  ? new Bounded<>(one.candidate, wide.first(), wide.last())
                  : one);
    }
    return overlapping(suspects);
  }

  /** Null for a chunk that turns out damaged. */
  private static @Nullable RowIdRange idsOf(ChunkHandle handle) {
    if (handle.rowIds() != null) {
      return handle.rowIds();
    }
    Chunk chunk = handle.load();
    return chunk.rowCount() == 0 ? null : RowIdRange.of(chunk);
  }

  /** The chunks that share a component with another and, as far as the bounds tell, a time. */
  private static Collection<Candidate> sharingTimes(List<Candidate> all) {
    Map<ChunkSchema, List<Candidate>> bySchema = new HashMap<>();
    all.forEach(
        one -> bySchema.computeIfAbsent(one.chunk.schema(), unused -> new ArrayList<>()).add(one));
    Map<String, Set<ChunkSchema>> byComponent = new HashMap<>();
    for (ChunkSchema schema : bySchema.keySet()) {
      schema
          .components()
          .forEach(
              component ->
                  byComponent
                      .computeIfAbsent(component.name(), unused -> new HashSet<>())
                      .add(schema));
    }
    Map<Integer, Candidate> found = new TreeMap<>();
    for (Set<ChunkSchema> related : new HashSet<>(byComponent.values())) {
      List<Candidate> left =
          related.stream()
              .flatMap(schema -> requireNonNull(bySchema.get(schema)).stream())
              .toList();
      for (Timeline timeline : related.iterator().next().timelines()) {
        if (!timeline.isIngestTime()
            && related.stream().allMatch(schema -> schema.timelineIndex(timeline.name()) >= 0)) {
          left = overlappingOn(timeline.name(), left);
        }
      }
      if (!isOfOneOrigin(left)) {
        left.forEach(one -> found.put(one.position, one));
      }
    }
    return found.values();
  }

  private static List<Candidate> overlappingOn(String timeline, List<Candidate> candidates) {
    List<Bounded<Long>> bounded = new ArrayList<>();
    for (Candidate candidate : candidates) {
      TimeRange range = requireNonNull(candidate.chunk.range(timeline));
      bounded.add(new Bounded<>(candidate, range.min(), range.max()));
    }
    return overlapping(bounded).stream().flatMap(List::stream).toList();
  }

  /** The chains of overlapping ranges, but for those whose chunks are all of one origin. */
  private static <T extends Comparable<T>> List<List<Candidate>> overlapping(
      List<Bounded<T>> ranges) {
    ranges.sort(Comparator.comparing(Bounded::first));
    List<List<Candidate>> groups = new ArrayList<>();
    for (int next = 0; next < ranges.size(); ) {
      List<Candidate> group = new ArrayList<>();
      for (T end = ranges.get(next).last;
          next < ranges.size() && ranges.get(next).first.compareTo(end) <= 0;
          next++) {
        group.add(ranges.get(next).candidate);
        end = ranges.get(next).last.compareTo(end) > 0 ? ranges.get(next).last : end;
      }
      if (!isOfOneOrigin(group)) {
        group.sort(Comparator.comparingInt(Candidate::position));
        groups.add(group);
      }
    }
    return groups;
  }

  private static boolean isOfOneOrigin(List<Candidate> group) {
    return group.stream().allMatch(one -> one.origin == group.get(0).origin);
  }
}
