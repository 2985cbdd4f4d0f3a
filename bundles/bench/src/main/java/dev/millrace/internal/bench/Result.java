package dev.millrace.internal.bench;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Latencies;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** What the runs of one setup on one workload measured. */
public final class Result {
  /** One timed run. */
  public record Run(
      double seconds, double stalledSeconds, double subscriberSeconds, long peakHeapBytes) {}

  public final Workload workload;
  public final Setup setup;
  public final List<Run> runs = new ArrayList<>();
  public final List<Double> frameMillis = new ArrayList<>();
  public Latencies latencies = Latencies.NONE;
  public IngestStats stats = IngestStats.NONE;
  public long storeBytes;
  public long resyncs;
  public long digest;

  /** For a setup with subscribers, the result of the same setup without them. */
  public @Nullable Result bare;

  /**
   * For a setup without subscribers, the result of the workload's first setup, with which its speed
   * is compared. Null for the first setup itself.
   */
  public @Nullable Result yardstick;

  public Result(Workload workload, Setup setup) {
    this.workload = workload;
    this.setup = setup;
  }

  public double median(ToDoubleFunction<Run> figure) {
    double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  public double seconds() {
    return median(Run::seconds);
  }

  public double fastest() {
    return runs.stream().mapToDouble(Run::seconds).min().orElseThrow();
  }

  public double slowest() {
    return runs.stream().mapToDouble(Run::seconds).max().orElseThrow();
  }

  /** From the fastest run to the slowest, in percent of the median. */
  public double spreadPercent() {
    return 100 * (slowest() - fastest()) / seconds();
  }

  /** How much longer it took with the subscribers; null if it has none. */
  public @Nullable Ratio cost() {
    return bare == null ? null : Ratio.of(times(), bare.times());
  }

  /** How much faster it is than its {@link #yardstick}; null if it has none. */
  public @Nullable Ratio speed() {
    return yardstick == null ? null : Ratio.of(yardstick.times(), times());
  }

  private double[] times() {
    return runs.stream().mapToDouble(Run::seconds).toArray();
  }

  public double latencyMillis(double percentile) {
    return (double) latencies.percentileNanos(percentile) / 1e6;
  }

  /** Null if there was no reader. */
  public @Nullable Double frameMillis(double percentile) {
    List<Double> sorted = frameMillis.stream().sorted().toList();
    return sorted.isEmpty()
        ? null
        : sorted.get((int) Math.ceil(sorted.size() * percentile / 100) - 1);
  }
}
