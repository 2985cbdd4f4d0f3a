package dev.millrace.cli.bench;

import dev.millrace.cells.TextTable;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.bench.Ratio;
import dev.millrace.internal.bench.Result;
import dev.millrace.internal.bench.Workload;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A benchmark's results, as tables or as JSON. */
public final class BenchReport {
  private record Heading(String title, Function<Result, String> value) {}

  private final List<Result> results;
  private final Baseline baseline;

  public BenchReport(List<Result> results, Baseline baseline) {
    this.results = results;
    this.baseline = baseline;
  }

  private @Nullable Double changePercent(Result result) {
    Double before = baseline.seconds(result);
    return before == null ? null : 100 * (result.seconds() / before - 1);
  }

  public void print(Terminal terminal) throws IOException {
    Heading seconds = new Heading("seconds", result -> Units.decimal(result.seconds(), 3));
    Heading spread =
        new Heading("spread", result -> Units.decimal(result.spreadPercent(), 0) + "%");
    Heading heap =
        new Heading(
            "peak heap", result -> Units.bytes((long) result.median(Result.Run::peakHeapBytes)));
    for (Workload workload : results.stream().map(result -> result.workload).distinct().toList()) {
      List<Result> own =
          results.stream().filter(result -> result.workload.equals(workload)).toList();
      Result first = own.get(0);
      terminal.println(
          "%s: %s, %s, %s read, %s stored. Every strategy stored the same cells."
              .formatted(
                  workload.name(),
                  Units.count(first.stats.messages(), "message"),
                  Units.count(first.stats.rows(), "row"),
                  Units.bytes(workload.bytes()),
                  Units.bytes(first.storeBytes)));
      print(
          terminal,
          own.stream().filter(result -> result.bare == null).toList(),
          new Heading("strategy", result -> result.setup.label()),
          seconds,
          spread,
          new Heading(
              "speed", result -> verdict(result.speed(), ratio -> Units.decimal(ratio, 2) + "x")),
          new Heading("messages/s", result -> rate(result, result.stats.messages())),
          new Heading("rows/s", result -> rate(result, result.stats.rows())),
          new Heading(
              "MB/s",
              result -> Units.decimal((double) workload.bytes() / 1e6 / result.seconds(), 0)),
          new Heading(
              "stalled s", result -> Units.decimal(result.median(Result.Run::stalledSeconds), 2)),
          heap,
          new Heading(
              "latency p50/p99 ms",
              result -> millis(result.latencyMillis(50), result.latencyMillis(99))),
          new Heading(
              "frame p50/p99 ms",
              result -> millis(result.frameMillis(50), result.frameMillis(99))));
      List<Result> subscribed = own.stream().filter(result -> result.bare != null).toList();
      if (!subscribed.isEmpty()) {
        print(
            terminal,
            subscribed,
            new Heading(
                "subscribers on " + subscribed.get(0).setup.label(),
                result -> result.setup.subscribersLabel()),
            seconds,
            spread,
            new Heading(
                "cost", result -> verdict(result.cost(), ratio -> percent(100 * (ratio - 1)))),
            new Heading(
                "busy s", result -> Units.decimal(result.median(Result.Run::subscriberSeconds), 3)),
            new Heading("resyncs", result -> Units.count(result.resyncs)),
            heap);
      }
      terminal.println("");
    }
    terminal.println(
        "Medians of "
            + Units.count(results.get(0).runs.size(), "run")
            + ". The spread is the difference between the slowest and the fastest run, as a share of the median. It applies to the rates too.");
    terminal.println(
        "Speed is relative to the first strategy, and cost is relative to a run without subscribers. Both compare runs of the same round, and "
            + (results.get(0).runs.size() < 6
                ? "need --runs 6 or more to tell a difference from noise."
                : "give the range that holds the true figure with 95% confidence."));
  }

  private void print(Terminal terminal, List<Result> rows, Heading... given) throws IOException {
    List<Heading> headings = new ArrayList<>(List.of(given));
    if (!baseline.equals(Baseline.NONE)) {
      headings.add(2, new Heading("vs baseline", result -> percent(changePercent(result))));
    }
    terminal.println("");
    TextTable table =
        new TextTable(
            terminal.text(), headings.stream().map(Heading::title).toList(), Integer.MAX_VALUE);
    for (Result result : rows) {
      table.row(headings.stream().map(heading -> heading.value.apply(result)).toList());
    }
    table.finish();
  }

  private static String verdict(@Nullable Ratio ratio, DoubleFunction<String> show) {
    if (ratio == null) {
      return "";
    }
    String range =
        ratio.hasRange()
            ? " (" + show.apply(ratio.low()) + " to " + show.apply(ratio.high()) + ")"
            : "";
    return (ratio.isNoise() ? "noise" : show.apply(ratio.median())) + range;
  }

  /** Adds a ratio with its range and its verdict, each null where there is none. */
  private static void put(
      Map<String, @Nullable Object> figures,
      String name,
      String unit,
      @Nullable Ratio ratio,
      DoubleUnaryOperator scale) {
    figures.put(name + unit, ratio == null ? null : scale.applyAsDouble(ratio.median()));
    figures.put(
        name + "_range" + unit,
        ratio == null || !ratio.hasRange()
            ? null
            : List.of(scale.applyAsDouble(ratio.low()), scale.applyAsDouble(ratio.high())));
    figures.put(name + "_is_noise", ratio == null ? null : ratio.isNoise());
  }

  private static String rate(Result result, long count) {
    return Units.count(Math.round((double) count / result.seconds()));
  }

  private static String millis(@Nullable Double median, @Nullable Double high) {
    return median == null || high == null
        ? ""
        : Units.decimal(median, 1) + " / " + Units.decimal(high, 1);
  }

  private static String percent(@Nullable Double change) {
    return change == null ? "" : (change > -0.5 ? "+" : "") + Units.decimal(change, 0) + "%";
  }

  private static @Nullable Double seconds(@Nullable Double millis) {
    return millis == null ? null : millis / 1000;
  }

  /** What --json reports. */
  public record Figures(int cores, String java, List<Map<String, @Nullable Object>> results) {}

  public Figures figures() {
    return new Figures(
        Runtime.getRuntime().availableProcessors(),
        Runtime.version().toString(),
        results.stream().map(this::figuresOf).toList());
  }

  private Map<String, @Nullable Object> figuresOf(Result result) {
    Map<String, @Nullable Object> figures = new LinkedHashMap<>();
    figures.put("workload", result.workload.name());
    figures.put("strategy", result.setup.settings().strategy());
    figures.put("subscribers", result.setup.subscribers());
    figures.put("run_seconds", result.runs.stream().map(Result.Run::seconds).toList());
    figures.put("workers", result.setup.workers());
    figures.put("queue_capacity", result.setup.settings().queueMessages());
    figures.put("seconds", result.seconds());
    figures.put("spread_percent", result.spreadPercent());
    figures.put("messages", result.stats.messages());
    figures.put("rows", result.stats.rows());
    figures.put("input_bytes", result.workload.bytes());
    figures.put("messages_per_second", (double) result.stats.messages() / result.seconds());
    figures.put("rows_per_second", (double) result.stats.rows() / result.seconds());
    figures.put("megabytes_per_second", (double) result.workload.bytes() / 1e6 / result.seconds());
    figures.put("latency_p50_seconds", seconds(result.latencyMillis(50)));
    figures.put("latency_p99_seconds", seconds(result.latencyMillis(99)));
    figures.put("stalled_seconds", result.median(Result.Run::stalledSeconds));
    figures.put("store_bytes", result.storeBytes);
    figures.put("peak_heap_bytes", (long) result.median(Result.Run::peakHeapBytes));
    figures.put("frames", result.frameMillis.size());
    figures.put("frame_p50_seconds", seconds(result.frameMillis(50)));
    figures.put("frame_p99_seconds", seconds(result.frameMillis(99)));
    figures.put("frame_max_seconds", seconds(result.frameMillis(100)));
    put(figures, "speed", "", result.speed(), ratio -> ratio);
    put(figures, "subscriber_cost", "_percent", result.cost(), ratio -> 100 * (ratio - 1));
    figures.put("subscriber_busy_seconds", result.median(Result.Run::subscriberSeconds));
    figures.put("resyncs", result.resyncs);
    figures.put("baseline_seconds", baseline.seconds(result));
    figures.put("baseline_change_percent", changePercent(result));
    return figures;
  }
}
