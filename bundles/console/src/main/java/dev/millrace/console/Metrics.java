package dev.millrace.console;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.internal.hub.Forwarding;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.hub.PluginStatus;
import dev.millrace.internal.ingest.MemoryStats;
import dev.millrace.internal.journal.JournalStats;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** A hub's status under Prometheus's names. */
final class Metrics {
  private static final String PREFIX = "millrace_";
  private static final List<String> ROLES =
      List.of("writer", "viewer", "export", "upload", "query", "catalog");

  private final MetricSnapshots.Builder all = MetricSnapshots.builder();

  void add(HubStatus status, PluginStatus plugins) {
    IngestStats ingest = status.ingest();
    gauge("uptime_seconds", "Time since the hub started", (double) status.uptimeSeconds());
    counter("ingested_messages", "Messages accepted", (double) ingest.messages());
    counter("ingested_rows", "Rows stored", (double) ingest.rows());
    counter(
        "ingested_bytes",
        "Approximate size of the accepted messages, after decompression",
        (double) ingest.bytes());
    counter(
        "refused_messages",
        "Messages that were damaged or too large",
        (double) ingest.refusedMessages());
    counter(
        "refused_clients",
        "Calls and connections that were turned away",
        (double) status.refusedClients());
    gauge("healthy", "1 while /healthz answers ok", status.problem() == null ? 1 : 0);
    counter(
        "dropped_cells",
        "Cells that were not stored, because they were duplicates or newer static data had replaced them",
        (double) ingest.droppedCells());
    counter(
        "stalled_seconds",
        "Time for which at least one writer waited for room",
        (double) ingest.stalledNanos() / 1e9);
    counter(
        "viewer_skipped_rows",
        "Rows that left memory before a viewer read them",
        (double) status.skippedRows());
    gauges(
        "latency_seconds",
        "Time from a message's arrival until it can be queried, over the last ten seconds",
        "percentile",
        Map.of(
            "50",
            (double) status.latencyP50Nanos() / 1e9,
            "99",
            (double) status.latencyP99Nanos() / 1e9));
    gauges(
        "clients",
        "Calls that are open",
        "role",
        by(
            ROLES,
            role -> role,
            role ->
                (double)
                    status.clients().stream()
                        .filter(client -> client.role().equals(role))
                        .count()));
    add(status.memory());
    if (status.journal() != null) {
      add(status.journal());
    }
    if (status.forwarding() != null) {
      add(status.forwarding());
    }
    add(plugins);
  }

  private void add(MemoryStats memory) {
    gauge("memory_limit_bytes", "The memory limit", (double) memory.limitBytes());
    gauges(
        "memory_bytes",
        "Memory that counts against the limit, by use",
        "use",
        Map.of(
            "history",
            memory.historyBytes(),
            "lasting",
            memory.storeBytes() - memory.historyBytes(),
            "queued",
            memory.queuedBytes(),
            "pinned",
            memory.pinnedBytes(),
            "tables",
            memory.tableBytes(),
            "subscribers",
            memory.subscriberBytes()));
    counter(
        "collected_rows",
        "Rows removed from memory to stay within the memory limit",
        (double) memory.collectedRows());
    counter(
        "evicted_entities",
        "Entities removed from memory entirely",
        (double) memory.evictedEntities());
    counter(
        "evicted_stores",
        "Recordings and blueprints removed from memory entirely",
        (double) memory.evictedStores());
  }

  private void add(JournalStats journal) {
    gauge("journal_bytes", "The size of the journal", (double) journal.bytes());
    gauge("journal_limit_bytes", "The disk limit", (double) journal.limitBytes());
    gauge(
        "journal_queued_bytes",
        "Bytes that are committed but not yet written to the journal",
        (double) journal.queuedBytes());
    gauge(
        "journal_full", "1 while writers wait for the disk", journal.waitingFor() == null ? 0 : 1);
    counter("journal_syncs", "Times that the journal was forced to disk", (double) journal.syncs());
    counter(
        "journal_deleted_segments",
        "Segments deleted to make room",
        (double) journal.deletedSegments());
  }

  private void add(Forwarding.Status forwarding) {
    gauge(
        "forward_backlog_bytes",
        "Bytes of the journal that the other hub has not confirmed",
        (double) forwarding.backlogBytes());
    gauge(
        "forward_backlog_seconds",
        "How long the oldest unconfirmed data has waited",
        (double) forwarding.backlogSeconds());
    counter("forward_sent_bytes", "Bytes sent to the other hub", (double) forwarding.sentBytes());
    gauge(
        "forward_failing",
        "1 while the other hub cannot be reached, or refuses data",
        forwarding.problem() == null ? 0 : 1);
  }

  private void add(PluginStatus plugins) {
    List<SubscriberStatus> subscribers = plugins.subscribers();
    gauges(
        "strategy_active",
        "1 for the ingestion strategy that is in use",
        "strategy",
        by(plugins.strategies(), StrategyStatus::name, one -> one.active() ? 1 : 0));
    gauges(
        "subscriber_failed",
        "1 if the subscriber has failed and gets no more events",
        "subscriber",
        by(subscribers, SubscriberStatus::name, one -> one.failure() == null ? 0 : 1));
    gauges(
        "subscriber_lag_commits",
        "Commits that the subscriber has not finished handling",
        "subscriber",
        by(subscribers, SubscriberStatus::name, one -> (double) one.lagCommits()));
    counters(
        "subscriber_events",
        "Events delivered to the subscriber",
        by(subscribers, SubscriberStatus::name, one -> (double) one.events()));
    counters(
        "subscriber_busy_seconds",
        "Time that the subscriber has spent handling events",
        by(subscribers, SubscriberStatus::name, one -> (double) one.busyNanos() / 1e9));
  }

  private static <T> Map<String, Double> by(
      List<T> items, Function<T, String> name, ToDoubleFunction<T> value) {
    return items.stream().collect(Collectors.toMap(name, value::applyAsDouble, Math::max));
  }

  void gauge(String name, String help, double value) {
    gauges(name, help, "", Map.of("", value));
  }

  private void gauges(
      String name, String help, String label, Map<String, ? extends Number> values) {
    GaugeSnapshot.Builder metric = GaugeSnapshot.builder().name(PREFIX + name).help(help);
    values.forEach(
        (key, value) ->
            metric.dataPoint(
                new GaugeSnapshot.GaugeDataPointSnapshot(
                    value.doubleValue(), labels(label, key), null)));
    all.metricSnapshot(metric.build());
  }

  private void counter(String name, String help, double value) {
    counters(name, help, Map.of("", value));
  }

  private void counters(String name, String help, Map<String, Double> bySubscriber) {
    CounterSnapshot.Builder metric = CounterSnapshot.builder().name(PREFIX + name).help(help);
    bySubscriber.forEach(
        (key, value) ->
            metric.dataPoint(
                CounterSnapshot.CounterDataPointSnapshot.builder()
                    .value(value)
                    .labels(labels("subscriber", key))
                    .build()));
    all.metricSnapshot(metric.build());
  }

  private static Labels labels(String label, String value) {
    return value.isEmpty() ? Labels.EMPTY : Labels.of(label, value);
  }

  MetricSnapshots build() {
    return all.build();
  }
}
