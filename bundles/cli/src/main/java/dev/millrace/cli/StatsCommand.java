package dev.millrace.cli;

import dev.millrace.api.store.StoreId;
import dev.millrace.cells.Json;
import dev.millrace.cells.ResultWriter;
import dev.millrace.cells.TextTable;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.cli.output.JsonReport;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "stats",
    description =
        "Count the data in recordings per entity, timeline and component, or show the"
            + " status of a hub.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace stats drive.rrd",
      "  millrace stats " + HubClients.DEFAULT_URL,
      "  millrace stats drive.rrd --json | jq '.stores[].timelines'"
    })
final class StatsCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE|URL",
      description =
          Inputs.DESCRIPTION
              + " Give a hub's URL instead to see that hub's ingestion, memory, journal and"
              + " clients.")
  List<String> inputs = List.of();

  @Mixin HubAccess access = new HubAccess();
  @Mixin TableOptions.Timing timing = new TableOptions.Timing();
  @Mixin Loader loader = new Loader();

  @Option(names = "--json", description = "Print the report as one JSON object instead of text.")
  boolean asJson;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    loader.tables.time(timing);
    if (inputs.size() > 1 || !HubAccess.isUrl(inputs.get(0))) {
      List<Path> files = inputs.stream().map(Path::of).toList();
      access.refuseWithoutHub();
      loader.expect(files);
      try (Sources sources = new Sources(files, loader, null, services, terminal)) {
        count(sources, terminal);
      }
      return 0;
    }
    loader.refuseForHub();
    try (HubClient hub = access.connect(inputs.get(0), services)) {
      if (asJson) {
        terminal.println(hub.toJson(hub.status()));
      } else {
        HubReport.print(hub.status(), terminal);
      }
    }
    return 0;
  }

  private void count(Sources sources, Terminal terminal) throws IOException {
    List<StoreId> ids = sources.ids();
    IngestSummary summary =
        new IngestSummary(() -> sources.report(loader.damage), sources.storeBytes());
    List<StoreStats> counted = new ArrayList<>();
    sources.forEach(
        ids,
        store -> {
          summary.add(store);
          counted.add(new StoreStats(store));
        });
    if (asJson) {
      List<Store> stores =
          counted.stream().map(stats -> figures(stats, sources.storeBytes(stats.id))).toList();
      terminal.println(JsonReport.of(summary.figures(), Map.of("stores", stores)));
    } else {
      summary.print(terminal);
      for (StoreStats stats : counted) {
        print(stats, terminal);
      }
    }
  }

  private static void print(StoreStats stats, Terminal terminal) throws IOException {
    terminal.println("");
    terminal.println(
        "%s %s: %s of %s"
            .formatted(
                stats.id.kind(),
                stats.id,
                Units.count(stats.rows(), "row"),
                Units.count(stats.entities.size(), "entity")));
    TextTable entities = table(terminal, "entity", "rows", "static", "chunks", "size");
    for (Map.Entry<EntityPath, StoreStats.EntityCounts> entry : stats.entities.entrySet()) {
      StoreStats.EntityCounts counts = entry.getValue();
      entities.row(
          entry.getKey().readable(),
          Units.count(counts.rows),
          Units.count(counts.staticRows),
          Units.count(counts.chunks),
          Units.bytes(counts.bytes));
    }
    entities.finish();
    TextTable timelines = table(terminal, "timeline", "type", "rows", "from", "to");
    for (Map.Entry<Timeline, StoreStats.TimelineCounts> entry : stats.timelines.entrySet()) {
      TimeType type = entry.getKey().type();
      TimeRange range = entry.getValue().range;
      timelines.row(
          entry.getKey().name(),
          type.toString(),
          Units.count(entry.getValue().rows),
          TimeText.format(type, range.min()),
          TimeText.format(type, range.max()));
    }
    timelines.finish();
    TextTable components = table(terminal, "component", "entities", "cells", "size", "type");
    for (Map.Entry<String, StoreStats.ComponentCounts> entry : stats.components.entrySet()) {
      StoreStats.ComponentCounts counts = entry.getValue();
      components.row(
          entry.getKey(),
          Units.count(counts.entities.size()),
          Units.count(counts.cells),
          Units.bytes(counts.bytes),
          String.join(" or ", counts.types));
    }
    components.finish();
  }

  private static TextTable table(Terminal terminal, String... headers) throws IOException {
    terminal.println("");
    return new TextTable(terminal.text(), headers);
  }

  /** What --json reports of each store. */
  record Store(
      String kind,
      String applicationId,
      String recordingId,
      long rows,
      long storeBytes,
      int entities,
      List<OfEntity> perEntity,
      List<OfTimeline> timelines,
      List<OfComponent> components) {}

  record OfEntity(String path, long rows, long staticRows, long chunks, long bytes) {}

  record OfTimeline(String name, String type, long rows, Json.Content from, Json.Content to) {}

  record OfComponent(String name, int entities, long cells, long bytes, Set<String> types) {}

  private static Store figures(StoreStats stats, long storeBytes) {
    StoreId id = stats.id;
    return new Store(
        id.kind().toString(),
        id.applicationId(),
        id.recordingId(),
        stats.rows(),
        storeBytes,
        stats.entities.size(),
        JsonReport.each(
            stats.entities,
            (path, counts) ->
                new OfEntity(
                    path.toString(), counts.rows, counts.staticRows, counts.chunks, counts.bytes)),
        JsonReport.each(
            stats.timelines,
            (timeline, counts) ->
                new OfTimeline(
                    timeline.name(),
                    timeline.type().toString(),
                    counts.rows,
                    json -> ResultWriter.writeTime(json, timeline.type(), counts.range.min()),
                    json -> ResultWriter.writeTime(json, timeline.type(), counts.range.max()))),
        JsonReport.each(
            stats.components,
            (name, counts) ->
                new OfComponent(
                    name, counts.entities.size(), counts.cells, counts.bytes, counts.types)));
  }
}
