package dev.millrace.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.cli.output.Json;
import dev.millrace.cli.output.ResultWriter;
import dev.millrace.cli.output.Table;
import dev.millrace.cli.output.Terminal;
import dev.millrace.cli.output.Units;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "stats",
    description = "Count what recordings hold, per entity, timeline and component.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace stats drive.rrd",
      "  millrace stats drive.rrd --json | jq '.stores[].timelines'"
    })
final class StatsCommand implements Subcommand {
  @Mixin Inputs inputs = new Inputs();
  @Mixin Loader loader = new Loader();

  @Option(names = "--json", description = "Report as one JSON object.")
  boolean asJson;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    Loader.Report report = loader.load(inputs.files, services, terminal);
    Snapshot snapshot = services.store().snapshot();
    IngestSummary summary = new IngestSummary(report, snapshot);
    if (asJson) {
      terminal.println(
          new Json()
              .object(
                  json -> {
                    summary.writeFields(json);
                    json.writeArrayFieldStart("stores");
                    for (StoreView store : snapshot.stores()) {
                      write(new StoreStats(store), json);
                    }
                    json.writeEndArray();
                  }));
    } else {
      summary.print(terminal);
      for (StoreView store : snapshot.stores()) {
        print(new StoreStats(store), terminal);
      }
    }
    return 0;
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

  private static void write(StoreStats stats, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("kind", stats.store.id().kind().toString());
    json.writeStringField("application_id", stats.store.id().applicationId());
    json.writeStringField("recording_id", stats.store.id().recordingId());
    json.writeNumberField("rows", stats.rows());
    json.writeNumberField("store_bytes", stats.store.bytes());
    Json.objects(
        json,
        "entities",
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
