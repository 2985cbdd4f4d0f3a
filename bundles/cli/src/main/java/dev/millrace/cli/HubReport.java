package dev.millrace.cli;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.cells.TextTable;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.Forwarding;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.ingest.MemoryStats;
import dev.millrace.internal.journal.JournalStats;
import dev.millrace.internal.text.SettingNames;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** A hub's status, for people. */
final class HubReport {
  private HubReport() {}

  static void print(HubStatus status, Terminal terminal) throws IOException {
    IngestStats ingest = status.ingest();
    MemoryStats memory = status.memory();
    JournalStats journal = status.journal();
    terminal.println(
        "Up for %s, with the strategy %s."
            .formatted(
                TimeText.format(
                    TimeType.DURATION, TimeUnit.SECONDS.toNanos(status.uptimeSeconds())),
                status.strategy()));
    if (status.problem() != null) {
      terminal.println("Unhealthy: " + SettingNames.spelled(status.problem(), "--"));
    }
    terminal.println(
        "Ingested:  %s, %s; %s refused, %s left out"
            .formatted(
                Units.count(ingest.messages(), "message"),
                Units.count(ingest.rows(), "row"),
                Units.count(ingest.refusedMessages(), "message"),
                Units.count(ingest.droppedCells(), "repeated cell")));
    terminal.println(
        "Latency:   %s at the median and %s at the 99th percentile, over the last 10 s"
            .formatted(millis(status.latencyP50Nanos()), millis(status.latencyP99Nanos())));
    terminal.println(
        "Memory:    %s of %s: %s of recent rows, %s of static data and latest values, %s in queues, %s held by readers, %s of tables, %s of subscribers"
            .formatted(
                Units.bytes(memory.usedBytes()),
                Units.bytes(memory.limitBytes()),
                Units.bytes(memory.historyBytes()),
                Units.bytes(memory.storeBytes() - memory.historyBytes()),
                Units.bytes(memory.queuedBytes()),
                Units.bytes(memory.pinnedBytes()),
                Units.bytes(memory.tableBytes()),
                Units.bytes(memory.subscriberBytes())));
    terminal.println(
        "Unloaded:  %s removed from memory to make room; %s and %s unloaded entirely; slow viewers skipped %s"
            .formatted(
                Units.count(memory.collectedRows(), "row"),
                Units.count(memory.evictedStores(), "idle recording"),
                Units.count(memory.evictedEntities(), "idle entity"),
                Units.count(status.skippedRows(), "row")));
    terminal.println(
        "Journal:   "
            + (journal == null
                ? "none"
                : "%s of %s in %s, in %s%s"
                    .formatted(
                        Units.bytes(journal.bytes()),
                        Units.bytes(journal.limitBytes()),
                        Units.count(journal.segments(), "segment"),
                        journal.directory(),
                        journal.waitingFor() == null
                            ? ""
                            : "; writers wait, since " + journal.waitingFor())));
    Forwarding.Status forwarding = status.forwarding();
    if (forwarding != null) {
      terminal.println(
          "Forwarded: %s to %s; the backlog is %s and %s s%s"
              .formatted(
                  Units.bytes(forwarding.sentBytes()),
                  forwarding.url(),
                  Units.bytes(forwarding.backlogBytes()),
                  Units.count(forwarding.backlogSeconds()),
                  forwarding.problem() == null
                      ? ""
                      : "; " + SettingNames.spelled(forwarding.problem(), "--")));
    }
    terminal.println(
        "Clients:   %s connected, %s refused"
            .formatted(Units.count(status.clients().size()), Units.count(status.refusedClients())));
    if (!status.clients().isEmpty()) {
      terminal.println("");
      TextTable table =
          new TextTable(terminal.text(), "client", "role", "messages", "refused", "skipped rows");
      for (HubStatus.Client client : status.clients()) {
        table.row(
            client.address(),
            client.role(),
            Units.count(client.messages()),
            Units.count(client.refusedMessages()),
            Units.count(client.skippedRows()));
      }
      table.finish();
    }
    if (!status.recentProblems().isEmpty()) {
      terminal.println("");
      terminal.println("Recent problems:");
      for (String problem : status.recentProblems()) {
        terminal.println("  " + SettingNames.spelled(problem, "--"));
      }
    }
  }

  private static String millis(long nanos) {
    return Units.decimal((double) nanos / 1e6, 1) + " ms";
  }
}
