package dev.millrace.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.api.store.StoreId;
import dev.millrace.cells.Json;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.cli.output.ResultWriter;
import dev.millrace.cli.output.Table;
import dev.millrace.cli.output.Terminal;
import dev.millrace.cli.output.Units;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "stats",
    description =
        "Count what recordings hold, per entity, timeline and component, or show how a hub stands.",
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
      description = Inputs.DESCRIPTION + " Or one hub's URL.")
  List<String> inputs = List.of();

  @Mixin HubAccess access = new HubAccess();
  @Mixin TableOptions.Timing timing = new TableOptions.Timing();
  @Mixin Loader loader = new Loader();

  @Option(names = "--json", description = "Report as one JSON object.")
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
    sources.forEach(ids, summary::add);

    if (asJson) {
      terminal.println(
          new Json()
              .object(
                  json -> {
                    summary.writeFields(json);
                    json.writeArrayFieldStart("stores");
                    sources.forEach(
                        ids,
                        store ->
                            write(new StoreStats(store), sources.storeBytes(store.id()), json));
                    json.writeEndArray();
                  }));
    } else {
      summary.print(terminal);
      sources.forEach(ids, store -> print(new StoreStats(store), terminal));
    }
  }

  private static void print(StoreStats stats, Terminal terminal) throws IOException {
    terminal.println("");
    terminal.println(
        "%s %s: %s of %s"
            .formatted(
                stats.store.id().kind(),
                stats.store.id(),
                Units.count(stats.rows(), "row"),
                Units.count(stats.entities.size(), "entity")));
    Table entities = table(terminal, "entity", "rows", "static", "chunks", "size");
    for (Map.Entry<EntityPath, StoreStats.EntityCounts> entry : stats.entities.entrySet()) {
      StoreStats.EntityCounts counts = entry.getValue();
      entities.row(
          entry.getKey().toString(),
          Units.count(counts.rows),
          Units.count(counts.staticRows),
          Units.count(counts.chunks),
          Units.bytes(counts.bytes));
    }
    entities.finish();
    Table timelines = table(terminal, "timeline", "type", "rows", "from", "to");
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
    Table components = table(terminal, "component", "entities", "cells", "size", "type");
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

  private static Table table(Terminal terminal, String... headers) throws IOException {
    terminal.println("");
    return new Table(terminal.text(), headers);
  }

  private static void write(StoreStats stats, long storeBytes, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("kind", stats.store.id().kind().toString());
    json.writeStringField("application_id", stats.store.id().applicationId());
    json.writeStringField("recording_id", stats.store.id().recordingId());
    json.writeNumberField("rows", stats.rows());
    json.writeNumberField("store_bytes", storeBytes);
    json.writeNumberField("entities", stats.entities.size());
    Json.objects(
        json,
        "per_entity",
        stats.entities,
        (entity, counts) -> {
          json.writeStringField("path", entity.toString());
          json.writeNumberField("rows", counts.rows);
          json.writeNumberField("static_rows", counts.staticRows);
          json.writeNumberField("chunks", counts.chunks);
          json.writeNumberField("bytes", counts.bytes);
        });
    Json.objects(
        json,
        "timelines",
        stats.timelines,
        (timeline, counts) -> {
          json.writeStringField("name", timeline.name());
          json.writeStringField("type", timeline.type().toString());
          json.writeNumberField("rows", counts.rows);
          json.writeFieldName("from");
          ResultWriter.writeTime(json, timeline.type(), counts.range.min());
          json.writeFieldName("to");
          ResultWriter.writeTime(json, timeline.type(), counts.range.max());
        });
    Json.objects(
        json,
        "components",
        stats.components,
        (name, counts) -> {
          json.writeStringField("name", name);
          json.writeNumberField("entities", counts.entities.size());
          json.writeNumberField("cells", counts.cells);
          json.writeNumberField("bytes", counts.bytes);
          json.writeFieldName("types");
          json.writeArray(counts.types.toArray(new String[0]), 0, counts.types.size());
        });
    json.writeEndObject();
  }
}
