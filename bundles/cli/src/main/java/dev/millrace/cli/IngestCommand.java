package dev.millrace.cli;

import dev.millrace.cli.output.Json;
import dev.millrace.cli.output.Terminal;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "ingest",
    description = "Load recordings into the store, and report what it took.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace ingest drive.rrd",
      "  millrace ingest a.rrd b.rrd --strategy inline --json",
      "  zcat drive.rrd.gz | millrace ingest -"
    })
final class IngestCommand implements Subcommand {
  @Mixin Inputs inputs = new Inputs();
  @Mixin Loader loader = new Loader();

  @Option(names = "--json", description = "Report as one JSON object.")
  boolean asJson;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    Loader.Report report = loader.load(inputs.files, services, terminal);
    IngestSummary summary = new IngestSummary(report, services.store().snapshot());
    if (asJson) {
      terminal.println(new Json().object(summary::writeFields));
    } else {
      summary.print(terminal);
    }
    return 0;
  }
}
