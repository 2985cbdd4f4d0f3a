package dev.millrace.cli;

import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.cells.TextTable;
import dev.millrace.cli.output.JsonReport;
import dev.millrace.internal.hub.PluginStatus;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The report of {@code plugins}: each plug-in with its state, and the plug-in files that could not
 * be installed or started.
 */
final class PluginList {
  private final List<StrategyStatus> strategies;
  private final List<SubscriberStatus> subscribers;
  private final List<String> unstarted;
  private final Map<String, String> converters;
  private final Map<String, String> importers;
  private final Map<String, String> problems;
  private final IngestSettings settings;

  PluginList(PluginStatus status) {
    this.strategies = status.strategies();
    this.settings = status.settings();
    this.subscribers = status.subscribers();
    this.converters = status.converters();
    this.importers = status.importers();
    this.problems = status.problems();
    this.unstarted = status.unstarted();
  }

  private static String state(StrategyStatus strategy) {
    return strategy.failure() != null ? "failed" : strategy.active() ? "active" : "available";
  }

  void print(Writer out) throws IOException {
    TextTable table = new TextTable(out, "kind", "name", "state", "details");
    for (StrategyStatus strategy : strategies) {
      String workers =
          strategy.usesWorkers() ? Units.count(settings.workers(), "worker") + ", " : "";
      String details =
          strategy.active()
              ? workers + "a queue of " + Units.count(settings.queueMessages(), "message")
              : "";
      table.row(
          "strategy",
          strategy.name(),
          state(strategy),
          Objects.requireNonNullElse(strategy.failure(), details));
    }
    for (SubscriberStatus subscriber : subscribers) {
      String details =
          "%s in %s ms, %s behind"
              .formatted(
                  Units.count(subscriber.events(), "event"),
                  Units.count(subscriber.busyNanos() / 1_000_000),
                  Units.count(subscriber.lagCommits(), "commit"));
      table.row(
          "subscriber",
          subscriber.name(),
          subscriber.state().toString(),
          Objects.requireNonNullElse(subscriber.failure(), details));
    }
    for (String name : unstarted) {
      table.row("subscriber", name, "available", "");
    }
    for (Map.Entry<String, String> converter : converters.entrySet()) {
      table.row("converter", converter.getKey(), converter.getValue(), "");
    }
    for (Map.Entry<String, String> importer : importers.entrySet()) {
      table.row("importer", importer.getKey(), importer.getValue(), "");
    }
    for (Map.Entry<String, String> problem : problems.entrySet()) {
      table.row("file", problem.getKey(), "problem", problem.getValue());
    }
    table.finish();
  }

  /** What --json reports. A subscriber that was never started has no counts. */
  record Figures(
      List<Plugin> strategies,
      List<Record> subscribers,
      List<Converter> converters,
      List<Converter> importers,
      List<Problem> problems,
      int workers,
      int queueCapacity) {}

  record Plugin(String name, String state, @Nullable String error) {}

  record Started(
      String name,
      String state,
      @Nullable String error,
      long events,
      double busySeconds,
      long lagCommits,
      long queuedBytes,
      long resyncs) {}

  record Converter(String name, String state) {}

  record Problem(String file, String error) {}

  Figures figures() {
    List<Record> all = new ArrayList<>();
    for (SubscriberStatus one : subscribers) {
      all.add(
          new Started(
              one.name(),
              one.state().toString(),
              one.failure(),
              one.events(),
              (double) one.busyNanos() / 1e9,
              one.lagCommits(),
              one.queuedBytes(),
              one.resyncs()));
    }
    unstarted.forEach(name -> all.add(new Plugin(name, "available", null)));
    return new Figures(
        strategies.stream().map(one -> new Plugin(one.name(), state(one), one.failure())).toList(),
        all,
        JsonReport.each(converters, Converter::new),
        JsonReport.each(importers, Converter::new),
        JsonReport.each(problems, Problem::new),
        settings.workers(),
        settings.queueMessages());
  }
}
