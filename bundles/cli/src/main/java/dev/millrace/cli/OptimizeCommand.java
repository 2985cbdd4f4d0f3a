package dev.millrace.cli;

import dev.millrace.api.store.Snapshot;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.cli.output.Json;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.Terminal;
import dev.millrace.cli.output.Units;
import dev.millrace.rrd.RrdWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "optimize",
    aliases = "compact",
    description = "Merge recordings into one file of large chunks, each row once.",
    sortOptions = false,
    footer = {
      "%nA limit of 0 means none.",
      "%nExamples:",
      "  millrace optimize drive.rrd -o drive.rrd",
      "  millrace optimize part-*.rrd -o all.rrd --max-rows 65536 --max-bytes 2MiB"
    })
final class OptimizeCommand implements Subcommand {
  @Mixin Inputs inputs = new Inputs();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT.rrd",
      description =
          "The file to replace in one step, which may be an input; - for standard output.")
  Path output = Path.of("");

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "Rows per chunk. Default: ${DEFAULT-VALUE}.")
  int maxRows = ChunkLimits.DEFAULT.maxRows();

  @Option(
      names = "--max-rows-if-unsorted",
      paramLabel = "N",
      description = "Rows per chunk whose times are out of order. Default: ${DEFAULT-VALUE}.")
  int maxRowsIfUnsorted = ChunkLimits.DEFAULT.maxRowsIfUnsorted();

  @Option(
      names = "--max-bytes",
      paramLabel = "SIZE",
      converter = SizeConverter.class,
      description = "Bytes per chunk before compression, such as 2MiB. Default: ${DEFAULT-VALUE}.")
  long maxBytes = ChunkLimits.DEFAULT.maxBytes();

  @Mixin Loader loader = new Loader();

  @Option(names = "--json", description = "Report as one JSON object.")
  boolean asJson;

  static final class SizeConverter implements CommandLine.ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return Units.parseBytes(text);
    }
  }

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    if (maxRows < 0 || maxRowsIfUnsorted < 0) {
      throw loader.misuse("a limit on rows cannot be negative");
    }
    if (Inputs.isStandardOutput(output)) {
      if (asJson || terminal.outIsScreen()) {
        throw loader.misuse("-o - needs standard output to itself, and redirected");
      }
      loader.load(inputs.files, services, terminal);
      write(services.store().snapshot(), terminal.bytes());
      return 0;
    }
    try (OutputFile file = new OutputFile(output)) {
      Loader.Report report = loader.load(inputs.files, services, terminal);
      Snapshot snapshot = services.store().snapshot();
      terminal.status("Writing " + output);
      RrdWriter writer = file.write(out -> write(snapshot, out));
      terminal.status("");
      report(new IngestSummary(report, snapshot), writer, terminal);
    }
    return 0;
  }

  private RrdWriter write(Snapshot snapshot, OutputStream out) throws IOException {
    ChunkLimits limits =
        new ChunkLimits(
            maxRows == 0 ? Integer.MAX_VALUE : maxRows,
            maxRowsIfUnsorted == 0 ? Integer.MAX_VALUE : maxRowsIfUnsorted,
            maxBytes == 0 ? Long.MAX_VALUE : maxBytes);
    RrdWriter writer = new RrdWriter(out);
    writer.writeAll(snapshot.stores(), limits);
    writer.finish();
    return writer;
  }

  private void report(IngestSummary summary, RrdWriter writer, Terminal terminal)
      throws IOException {
    if (asJson) {
      terminal.println(
          new Json()
              .object(
                  json -> {
                    summary.writeFields(json);
                    json.writeNumberField("output_chunks", writer.chunksWritten());
                    json.writeNumberField("output_bytes", writer.bytesWritten());
                  }));
    } else {
      summary.print(terminal);
      terminal.println(
          "Wrote %s (%s) to %s."
              .formatted(
                  Units.count(writer.chunksWritten(), "chunk"),
                  Units.bytes(writer.bytesWritten()),
                  output));
    }
  }
}
