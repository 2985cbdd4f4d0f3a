package dev.millrace.itests;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.TimeRange;
import dev.millrace.fixtures.Recordings;
import dev.millrace.ingest.Pipeline;
import dev.millrace.ingest.Pipelines;
import dev.millrace.query.Queries;
import dev.millrace.rrd.Rrds;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Warm queries of the store. */
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class QueryBench {
  private static final int ROWS = 1_000_000;

  /** A million rows of one entity, which came sixteen at a time. */
  @State(Scope.Benchmark)
  public static class Series {
    @Param({"false", "true"})
    public boolean shuffled;

    final EntityPath entity = EntityPath.parse("/robot/arm/angle");
    final SplittableRandom random = new SplittableRandom(1);
    StoreView store;

    @Setup
    public void fill() {
      List<Long> frames = new ArrayList<>(Recordings.range(0, ROWS));
      if (shuffled) {
        Collections.shuffle(frames, new Random(1));
      }
      MemoryStore memory = new MemoryStore();
      try (StoreWriter writer = memory.openWriter()) {
        for (int from = 0; from < ROWS; from += 16) {
          writer.write(
              List.of(
                  Recordings.add(
                      entity.toString(),
                      frames.subList(from, from + 16).stream()
                          .map(
                              frame ->
                                  Row.builder()
                                      .at(Recordings.FRAME, frame)
                                      .with(Recordings.VALUE, frame)
                                      .build())
                          .toArray(Row[]::new))));
        }
      }
      store = memory.snapshot().recordings().get(0);
    }
  }

  /** At a random time, and with the value read. */
  @Benchmark
  public double latestAt(Series series) {
    int frame = series.random.nextInt(ROWS);
    Cell cell =
        Queries.latestAt(series.store, series.entity, "Scalars:scalars", "frame", frame).cell();
    double value = cell.values().getDouble(cell.start());
    if (value != frame) {
      throw new AssertionError(value + " at " + frame);
    }
    return value;
  }

  /** The workload of that name, which itests/rerun/compare writes. */
  @State(Scope.Benchmark)
  public static class Clocks {
    final MemoryStore memory = new MemoryStore();
    final Map<EntityPath, List<String>> components = new LinkedHashMap<>();
    final EntityPath minutes = EntityPath.parse("/world/minutes_pt");
    long frame;

    @Setup
    public void load() throws IOException {
      try (ByteSource bytes =
              ByteSource.of(
                  Path.of(
                      System.getProperty("user.home"), ".cache/millrace-workloads/clocks.rrd"));
          Pipeline pipeline = Pipelines.pipeline(memory, new PartitionedStrategy(), 2, 1000)) {
        pipeline.ingest(Rrds.reader(bytes), DamagePolicy.STOP);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
      StoreView store = memory.snapshot().recordings().get(0);
      for (EntityPath entity : store.entities()) {
        components.put(
            entity,
            store.chunks(entity).stream()
                .flatMap(chunk -> chunk.schema().components().stream())
                .map(ComponentSpec::name)
                .distinct()
                .toList());
      }
    }
  }

  /**
   * A snapshot, every entity's latest values, and the last thousand positions of the minute hand.
   */
  @Benchmark
  public double replayFrame(Clocks clocks) {
    clocks.frame = (clocks.frame + 1) % 49_000;
    long now = TimeUnit.SECONDS.toNanos(1000 + clocks.frame);
    StoreView store = clocks.memory.snapshot().recordings().get(0);
    double sum = 0;
    for (Map.Entry<EntityPath, List<String>> entity : clocks.components.entrySet()) {
      for (String component : entity.getValue()) {
        sum +=
            Queries.latestAt(store, entity.getKey(), component, "sim_time", now)
                .cell()
                .toList()
                .size();
      }
    }
    List<CellRef> history =
        Queries.range(
            store,
            clocks.minutes,
            "Points3D:positions",
            "sim_time",
            new TimeRange(now - TimeUnit.SECONDS.toNanos(999), now));
    for (CellRef past : history) {
      Cell cell = past.cell();
      sum += cell.values().child(0).getDouble(3 * cell.start());
    }
    if (history.size() != 1000) {
      throw new AssertionError(history.size());
    }
    return sum;
  }
}
