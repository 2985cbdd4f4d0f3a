package dev.millrace.console;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.subscriber.series.Buckets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The scalars of the first few entities that have any, downsampled so that every peak stays. NaN is
 * left out.
 */
final class ScalarsView {
  private static final String COMPONENT = "Scalars:scalars";

  /** One more than the page draws, so that it knows when there are others. */
  private static final int MAX_ENTITIES = 9;

  private static final int MAX_LINES = 64;

  /**
   * One instance of an entity's scalars, within the times that are shown. A bucket without a value
   * has nulls.
   */
  record Line(
      String entity,
      int instance,
      long count,
      double min,
      double max,
      @Nullable Double start,
      double step,
      List<@Nullable Double> mins,
      List<@Nullable Double> maxs) {}

  private ScalarsView() {}

  static List<Line> of(ChunkSource recording, List<EntityPath> entities, Axis axis) {
    return entities.stream()
        .map(entity -> lines(entity, recording.chunks(entity), axis))
        .filter(lines -> !lines.isEmpty())
        .limit(MAX_ENTITIES)
        .flatMap(List::stream)
        .toList();
  }

  private static List<Line> lines(EntityPath entity, List<ChunkHandle> chunks, Axis axis) {
    List<Buckets> instances = new ArrayList<>();
    for (ChunkHandle handle : chunks) {
      if (axis.timesOf(handle) != null && handle.schema().componentIndex(COMPONENT) >= 0) {
        add(handle.load(), axis, instances);
      }
    }
    List<Line> lines = new ArrayList<>();
    for (int instance = 0; instance < instances.size(); instance++) {
      Buckets line = instances.get(instance);
      if (line.total() > 0) {
        Buckets.Statistics all = line.statistics();
        lines.add(
            new Line(
                entity.toString(),
                instance,
                line.total(),
                all.min(),
                all.max(),
                axis.start(line),
                axis.number(line.width()),
                IntStream.range(0, line.size()).<@Nullable Double>mapToObj(line::min).toList(),
                IntStream.range(0, line.size()).<@Nullable Double>mapToObj(line::max).toList()));
      }
    }
    return lines;
  }

  private static void add(Chunk chunk, Axis axis, List<Buckets> instances) {
    Column cells = chunk.cells(chunk.schema().componentIndex(COMPONENT));
    Column values = cells.child(0);
    TimeColumn times = requireNonNull(chunk.times(axis.timeline().name()));
    boolean numeric = values.type().kind().isFloat() || values.type().kind().isInteger();
    for (int row = 0; numeric && row < chunk.rowCount(); row++) {
      long time = times.at(row);
      int first = cells.start(row);
      int count =
          cells.isNull(row) || !axis.range().contains(time)
              ? 0
              : Math.min(cells.end(row) - first, MAX_LINES);
      while (instances.size() < count) {
        instances.add(Buckets.withValues(Axis.BUCKETS));
      }
      for (int instance = 0; instance < count; instance++) {
        double value =
            values.isNull(first + instance) ? Double.NaN : values.getDouble(first + instance);
        if (!Double.isNaN(value)) {
          instances.get(instance).add(time, 1, value, value, value);
        }
      }
    }
  }
}
