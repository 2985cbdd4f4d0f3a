package dev.millrace.console;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import dev.millrace.subscriber.series.Buckets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Counts the rows of some entities over time, in buckets. A chunk that lies within one bucket is
 * counted without loading it. The other chunks are loaded, unless they are too large in total. Then
 * each one's rows are spread evenly over its range of time, as an estimate.
 */
final class DensityView {
  private static final long MAX_LOADED_BYTES = 128 << 20;

  /** The counts. {@code exact} is false if they are an estimate. */
  record Density(long rows, String start, double step, List<Long> counts, boolean exact) {}

  private final Axis axis;
  private final Buckets buckets = Buckets.counting(Axis.BUCKETS);

  private DensityView(Axis axis) {
    this.axis = axis;
  }

  static Density of(List<ChunkHandle> candidates, Axis axis) {
    DensityView view = new DensityView(axis);
    List<ChunkHandle> chunks =
        candidates.stream().filter(chunk -> axis.timesOf(chunk) != null).toList();
    // The ends come first, since they decide how wide the buckets are.
    chunks.stream()
        .map(view::shownTimes)
        .reduce(TimeRange::span)
        .ifPresent(
            all -> LongStream.of(all.min(), all.max()).forEach(end -> view.buckets.add(end, 0)));
    boolean exact =
        chunks.stream()
                .filter(chunk -> !view.fitsInOne(chunk))
                .mapToLong(ChunkHandle::loadedBytes)
                .sum()
            <= MAX_LOADED_BYTES;
    chunks.forEach(chunk -> view.add(chunk, exact));
    Buckets counts = view.buckets;
    counts.trim();
    return new Density(
        counts.total(),
        Long.toString(counts.size() == 0 ? 0 : counts.span(0).min()),
        (double) counts.width(),
        IntStream.range(0, counts.size()).mapToObj(counts::count).toList(),
        exact);
  }

  private TimeRange shownTimes(ChunkHandle chunk) {
    TimeRange times = requireNonNull(axis.timesOf(chunk));
    return new TimeRange(
        Math.max(times.min(), axis.range().min()), Math.min(times.max(), axis.range().max()));
  }

  private boolean fitsInOne(ChunkHandle chunk) {
    TimeRange times = shownTimes(chunk);
    return times.equals(axis.timesOf(chunk))
        && Math.floorDiv(times.min(), buckets.width())
            == Math.floorDiv(times.max(), buckets.width());
  }

  private void add(ChunkHandle handle, boolean exact) {
    if (fitsInOne(handle)) {
      buckets.add(shownTimes(handle).min(), handle.rowCount());
    } else if (exact) {
      Chunk chunk = handle.load();
      TimeColumn times = requireNonNull(chunk.times(axis.timeline().name()));
      for (int row = 0; row < chunk.rowCount(); row++) {
        count(times.at(row), 1);
      }
    } else {
      TimeRange times = requireNonNull(axis.timesOf(handle));
      double length = (double) times.max() - (double) times.min();
      long rows = handle.rowCount();
      long steps = Math.min(rows, (long) (2 * length / (double) buckets.width()) + 2);
      for (long step = 0; step < steps; step++) {
        long time =
            Math.min(
                times.max(),
                times.min() + (long) (length * ((double) step + 0.5) / (double) steps));
        count(time, rows * (step + 1) / steps - rows * step / steps);
      }
    }
  }

  private void count(long time, long rows) {
    if (axis.range().contains(time)) {
      buckets.add(time, rows);
    }
  }
}
