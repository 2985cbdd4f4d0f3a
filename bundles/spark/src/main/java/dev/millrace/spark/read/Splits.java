package dev.millrace.spark.read;

import dev.millrace.chunk.TimeRange;
import dev.millrace.internal.query.ColumnKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Plans a scan's tasks: divides large recordings by time, and packs small recordings into one task.
 */
final class Splits {
  /** Opening a file costs about as much as reading this many bytes. */
  private static final long OPENING_BYTES = 64 << 10;

  private static final long MIN_TASK_BYTES = 4 << 20;

  private final Fleet fleet;
  private final TimeRange range;

  private Splits(Fleet fleet, TimeRange range) {
    this.fleet = fleet;
    this.range = range;
  }

  static List<Split.Group> plan(Fleet fleet, Filters filters, long maxBytes, int cores) {
    String index = fleet.options.index();
    Splits planner =
        new Splits(
            fleet,
            index == null || !fleet.at.isEmpty()
                ? TimeRange.ALL
                : Filters.common(fleet.range, filters.range(index)));
    List<ColumnKey> required = filters.required();
    List<List<Part>> recordings =
        fleet.parts.stream()
            .filter(part -> filters.mayPass(part.recording()))
            .collect(
                Collectors.groupingBy(Part::recording, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .filter(
                parts ->
                    required.stream()
                        .allMatch(
                            column ->
                                parts.stream().anyMatch(part -> part.columns().contains(column))))
            .toList();
    long total =
        recordings.stream().flatMap(planner::spans).mapToLong(Part.Span::bytes).sum()
            + OPENING_BYTES * recordings.size();
    long target = Math.min(maxBytes, Math.max(MIN_TASK_BYTES, total / cores + 1));
    return pack(
        recordings.stream().flatMap(parts -> planner.cut(parts, target).stream()).toList(), target);
  }

  private Stream<Part.Span> spans(List<Part> parts) {
    return parts.stream()
        .flatMap(part -> part.spans().stream())
        .filter(span -> span.overlaps(range));
  }

  private List<Split> cut(List<Part> parts, long target) {
    if (fleet.options.index() == null) {
      return List.of(split(parts, range, 0));
    } else if (!fleet.at.isEmpty()) {
      return parts.stream().anyMatch(Part::hasIndex)
          ? List.of(split(parts, range, OPENING_BYTES * fleet.at.size()))
          : List.of();
    }
    List<Split> splits = new ArrayList<>();
    Queue<Part.Span> crossing = new PriorityQueue<>(Comparator.comparingLong(Part.Span::max));
    long crossingBytes = 0;
    long from = range.min();
    long bytes = 0;
    for (Part.Span span : spans(parts).sorted(Comparator.comparingLong(Part.Span::min)).toList()) {
      while (!crossing.isEmpty() && crossing.element().max() < span.min()) {
        crossingBytes -= crossing.remove().bytes();
      }
      // A chunk that spans a cut is read by both tasks, so cut only where few chunks do.
      if (bytes >= target && span.min() > from && 2 * crossingBytes <= bytes) {
        splits.add(split(parts, new TimeRange(from, span.min() - 1), bytes));
        from = span.min();
        bytes = 0;
      }
      crossing.add(span);
      crossingBytes += span.bytes();
      bytes += span.bytes();
    }
    if (bytes > 0) {
      splits.add(split(parts, new TimeRange(from, range.max()), bytes));
    }
    return splits;
  }

  private Split split(List<Part> parts, TimeRange times, long bytes) {
    // Some splits need every file. A Clear affects columns from other files, and the long form puts
    // static data at the first time of the whole recording.
    boolean all =
        !fleet.at.isEmpty()
            || parts.stream()
                .anyMatch(part -> part.hasClears() || (part.hasStatic() && fleet.options.isLong()));
    TimeRange feeding = fleet.options.fill() ? new TimeRange(Long.MIN_VALUE, times.max()) : times;
    List<InputFile> files =
        parts.stream()
            .filter(
                part ->
                    all
                        || part.hasStatic()
                        || part.spans().stream().anyMatch(span -> span.overlaps(feeding)))
            .map(Part::file)
            .toList();
    return new Split(
        parts.get(0).recording(),
        files.isEmpty() ? List.of(parts.get(0).file()) : files,
        times.min(),
        times.max(),
        bytes + parts.stream().mapToLong(Part::staticBytes).sum() + OPENING_BYTES * files.size());
  }

  private static List<Split.Group> pack(List<Split> splits, long target) {
    List<Split.Group> groups = new ArrayList<>();
    long bytes = target;
    for (Split split : splits) {
      if (bytes >= target) {
        groups.add(new Split.Group(new ArrayList<>()));
        bytes = 0;
      }
      groups.get(groups.size() - 1).splits().add(split);
      bytes += split.bytes();
    }
    return groups;
  }
}
