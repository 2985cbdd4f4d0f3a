package dev.millrace.cli;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Snapshot;
import dev.millrace.chunk.EntityPath;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.util.function.Supplier;

/** The report of what was read and stored, as text or as JSON. */
final class IngestSummary {
  private final Supplier<Loader.Report> loading;
  private final long storeBytes;
  private int recordings;
  private int blueprints;
  private long entities;
  private long chunks;
  private long rows;

  static IngestSummary of(Loader.Report report, Snapshot snapshot) {
    IngestSummary summary = new IngestSummary(() -> report, snapshot.bytes());
    snapshot.stores().forEach(summary::add);
    return summary;
  }

  /**
   * The loader's report is fetched only when the summary is written, since reading the stores may
   * still meet damage.
   */
  IngestSummary(Supplier<Loader.Report> loading, long storeBytes) {
    this.loading = loading;
    this.storeBytes = storeBytes;
  }

  /** Counts a store, loading none of its rows. */
  void add(ChunkSource store) {
    blueprints += store.id().isBlueprint() ? 1 : 0;
    recordings += store.id().isBlueprint() ? 0 : 1;
    for (EntityPath entity : store.entities()) {
      entities++;
      for (ChunkHandle chunk : store.chunks(entity)) {
        chunks++;
        rows += chunk.rowCount();
      }
    }
  }

  void print(Terminal terminal) throws IOException {
    Loader.Report report = loading.get();
    IngestStats stats = report.stats();
    if (report.inputBytes() == 0) {
      terminal.println(
          "Found %s of %s in %s."
              .formatted(
                  Units.count(rows, "row"),
                  Units.count(entities, "entity"),
                  Units.count(chunks, "chunk")));
      return;
    }
    terminal.println(
        "Ingested "
            + Units.count(stats.messages(), "message")
            + " ("
            + Units.bytes(report.inputBytes())
            + ") in "
            + Units.decimal(report.seconds(), 2)
            + " s: "
            + Units.count(Math.round(stats.messages() / report.seconds()), "message")
            + " a second.");
    terminal.println(
        "Stored "
            + Units.count(rows, "row")
            + " of "
            + Units.count(entities, "entity")
            + " in "
            + Units.count(chunks, "chunk")
            + " ("
            + Units.bytes(storeBytes)
            + "): "
            + Units.count(recordings, "recording")
            + (blueprints == 0 ? "." : " and " + Units.count(blueprints, "blueprint") + "."));
    if (stats.droppedCells() > 0) {
      terminal.println(
          "Left out "
              + Units.count(stats.droppedCells(), "cell")
              + ": they were duplicates, or static values that a later one had already replaced.");
    }
  }

  /** What --json reports. */
  record Figures(
      long messages,
      long rows,
      long chunks,
      long entities,
      int recordings,
      int blueprints,
      long inputBytes,
      long storeBytes,
      long droppedCells,
      long refusedMessages,
      long refusedBytes,
      int warnings,
      String strategy,
      double seconds) {}

  Figures figures() {
    Loader.Report report = loading.get();
    IngestStats stats = report.stats();
    return new Figures(
        stats.messages(),
        rows,
        chunks,
        entities,
        recordings,
        blueprints,
        report.inputBytes(),
        storeBytes,
        stats.droppedCells(),
        stats.refusedMessages(),
        stats.refusedBytes(),
        report.warnings(),
        report.strategy(),
        report.seconds());
  }
}
