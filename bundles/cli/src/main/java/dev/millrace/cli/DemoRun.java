package dev.millrace.cli;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreView;
import dev.millrace.cells.ResultWriter;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.demo.AirTraffic;
import dev.millrace.internal.inputs.TemporaryFile;
import dev.millrace.internal.text.Units;
import dev.millrace.query.DataframeQuery;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the demonstration. This is separate from {@link DemoCommand}, because picocli inspects that
 * class before the demo's bundle has been started, when these types cannot be loaded yet.
 */
record DemoRun(int aircraft, @Nullable Path save, Loader loader) {
  int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    AirTraffic traffic = new AirTraffic(aircraft);
    Loader.Report report;
    if (save == null) {
      try (ByteSource bytes =
          TemporaryFile.write("air-traffic.rrd", out -> generate(traffic, out, terminal))) {
        report = loader.load(bytes, services, terminal);
      }
    } else {
      OutputPaths.requireRecording(save, loader::misuse);
      try (OutputFile output = new OutputFile(save)) {
        output.write(out -> generate(traffic, out, terminal));
      }
      report = loader.load(List.of(save), services, terminal);
    }
    Snapshot snapshot = services.store().snapshot();
    IngestSummary.of(report, snapshot).print(terminal);
    showQuery(traffic, snapshot.recordings().get(0), terminal);
    return 0;
  }

  private long generate(AirTraffic traffic, OutputStream out, Terminal terminal)
      throws IOException {
    terminal.status("Generating");
    long chunks = traffic.write(out);
    terminal.status("");
    terminal.println(
        "Generated two hours of reports from "
            + Units.count(aircraft)
            + " aircraft, in "
            + Units.count(chunks, "small chunk")
            + ".");
    terminal.text().flush();
    return chunks;
  }

  private void showQuery(AirTraffic traffic, StoreView recording, Terminal terminal)
      throws IOException {
    EntityPath plane = traffic.firstAircraft();
    String index = AirTraffic.TIME.name();
    long start = traffic.firstDeparture();
    List<Long> times =
        LongStream.rangeClosed(1, 5)
            .map(minute -> start + TimeUnit.MINUTES.toNanos(minute))
            .boxed()
            .toList();
    List<String> columns = List.of(index, plane + ":altitude", plane + ":status");
    terminal.println("");
    terminal.println("One aircraft's last known state, minute by minute:");
    terminal.println("");
    DataframeQuery query =
        DataframeQuery.on(index)
            .contents(EntityFilter.parse(plane.toString()))
            .at(times)
            .fillLatestAt()
            .select(columns);
    new ResultWriter(query.table(recording), terminal.text()).table();
    terminal.println("");
    terminal.println(
        save == null
            ? "Next: millrace demo --save air-traffic.rrd"
            : "Next: millrace query %s --index %s --contents %s".formatted(save, index, plane));
  }
}
