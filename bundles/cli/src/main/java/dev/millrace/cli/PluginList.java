package dev.millrace.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.cells.Json;
import dev.millrace.cli.output.Table;
import dev.millrace.cli.output.Units;
import dev.millrace.internal.hub.PluginStatus;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The strategies and subscribers with their states, and the plug-in files that are in trouble. */
final class PluginList {
  private final List<StrategyStatus> strategies;
  private final List<SubscriberStatus> subscribers;
  private final List<String> unstarted;
  private final Map<String, String> converters;
  private final Map<String, String> problems;
  private final IngestSettings settings;

  PluginList(PluginStatus status) {
    this.strategies = status.strategies();
    this.settings = status.settings();
    this.subscribers = status.subscribers();
    this.converters = status.converters();
    this.problems = status.problems();
    this.unstarted = status.unstarted();
  }

  private static String state(StrategyStatus strategy) {
    return strategy.failure() != null ? "failed" : strategy.active() ? "active" : "available";
  }

  void print(Writer out) throws IOException {
    Table table = new Table(out, "kind", "name", "state", "details");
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
    for (Map.Entry<String, String> problem : problems.entrySet()) {
      table.row("file", problem.getKey(), "problem", problem.getValue());
    }
    table.finish();
  }

  void writeFields(JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("strategies");
    for (StrategyStatus strategy : strategies) {
      start(json, strategy.name(), state(strategy), strategy.failure());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("subscribers");
    for (SubscriberStatus subscriber : subscribers) {
      start(json, subscriber.name(), subscriber.state().toString(), subscriber.failure());
      json.writeNumberField("events", subscriber.events());
      json.writeNumberField("busy_seconds", (double) subscriber.busyNanos() / 1e9);
      json.writeNumberField("lag_commits", subscriber.lagCommits());
      json.writeNumberField("queued_bytes", subscriber.queuedBytes());
      json.writeNumberField("resyncs", subscriber.resyncs());
      json.writeEndObject();
    }
    for (String name : unstarted) {
      start(json, name, "available", null);
      json.writeEndObject();
    }
    json.writeEndArray();
    Json.objects(
        json,
        "converters",
        converters,
        (name, state) -> {
          json.writeStringField("name", name);
          json.writeStringField("state", state);
        });
    Json.objects(
        json,
        "problems",
        problems,
        (file, problem) -> {
          json.writeStringField("file", file);
          json.writeStringField("error", problem);
        });
    json.writeNumberField("workers", settings.workers());
    json.writeNumberField("queue_capacity", settings.queueMessages());
  }

  private static void start(JsonGenerator json, String name, String state, @Nullable String error)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("name", name);
    json.writeStringField("state", state);
    json.writeStringField("error", error);
  }
}
