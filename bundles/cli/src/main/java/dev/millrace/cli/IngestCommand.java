package dev.millrace.cli;

import dev.millrace.api.subscribe.StateTable;
import dev.millrace.cells.Json;
import dev.millrace.cli.output.JsonReport;
import dev.millrace.cli.output.StateTables;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.inputs.InputPaths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ingest",
    description = "Load files into memory, and report how much time and memory that took.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace ingest drive.rrd",
      "  millrace ingest a.rrd b.rrd --strategy inline --json",
      "  millrace ingest drive.rrd --show scalar-stats --with index=frame --with to=500",
      "  zcat drive.rrd.gz | millrace ingest - --plugins my-plugins"
    })
final class IngestCommand implements Subcommand {
  @Parameters(
      paramLabel = "FILE",
      description = Inputs.DESCRIPTION + " With --shell, FILE may be left out.")
  List<Path> files = List.of();

  @Mixin TableOptions.Timing timing = new TableOptions.Timing();
  @Mixin Loader loader = new Loader();

  @Option(
      names = "--show",
      paramLabel = "NAME",
      description = "Run this subscriber, such as scalar-stats, and print its table after loading.")
  @Nullable String show;

  @Option(
      names = "--with",
      paramLabel = "KEY=VALUE",
      description =
          "An option for the table that --show prints, such as buckets=50. Repeat --with to"
              + " give several.")
  List<String> with = new ArrayList<>();

  @Option(names = "--json", description = "Print the report as one JSON object instead of text.")
  boolean asJson;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    loader.tables.time(timing);
    if (files.isEmpty() && !loader.shell) {
      throw loader.misuse("give a FILE to ingest");
    }
    files = InputPaths.withFoldersOpened(files, services.plugins());
    loader.expect(files);
    Map<String, String> options = ShellCommands.tableOptions(with);
    if (show != null) {
      // --subscribers names those that run besides this one.
      if (loader.subscribers.equals(List.of("none"))) {
        loader.subscribers.clear();
      }
      loader.subscribers.add(show);
    } else if (!options.isEmpty()) {
      throw loader.misuse(
          "--with is an option for the table that --show prints, so it needs --show");
    }
    Loader.Report report = loader.load(files, services, terminal);
    IngestSummary summary = IngestSummary.of(report, services.store().snapshot());
    StateTable table = show == null ? null : services.subscriptions().table(show, options);
    if (asJson) {
      terminal.println(
          JsonReport.of(
              summary.figures(),
              table == null
                  ? Map.of()
                  : Map.<String, Json.Content>of("table", json -> StateTables.write(table, json))));
    } else {
      summary.print(terminal);
      if (table != null) {
        terminal.println("");
        StateTables.print(table, terminal.text());
      }
    }
    return 0;
  }
}
