package dev.millrace.cli;

import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.cli.output.JsonReport;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.inputs.FooterFiles;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.internal.text.Units;
import dev.millrace.rrd.ParallelWriter;
import dev.millrace.rrd.RrdWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "optimize",
    aliases = "compact",
    description =
        "Merge files into one .rrd file of large chunks, which loads faster. A row that"
            + " occurs several times is written once.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace optimize drive.rrd -o drive.rrd",
      "  millrace optimize part-*.rrd -o all.rrd --max-rows 65536 --max-bytes 2MiB",
      "  millrace optimize millrace-data -o incident.rrd --index frame --from 900 --to 1800"
    })
final class OptimizeCommand implements Subcommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = Inputs.DESCRIPTION)
  List<Path> files = List.of();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT.rrd",
      description =
          "Required. The file to write, which may be one of the inputs, or - for standard output. An"
              + " existing file is replaced only once the new one is complete.")
  Path output = Path.of("");

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "The most rows in one chunk. 0 means no limit. Default: ${DEFAULT-VALUE}.")
  int maxRows = ChunkLimits.DEFAULT.maxRows();

  @Option(
      names = "--max-rows-if-unsorted",
      paramLabel = "N",
      description =
          "The most rows in a chunk that is out of order on any of its timelines. 0 means"
              + " no limit. Default: ${DEFAULT-VALUE}.")
  int maxRowsIfUnsorted = ChunkLimits.DEFAULT.maxRowsIfUnsorted();

  @Option(
      names = "--max-bytes",
      paramLabel = "SIZE",
      converter = SizeConverter.class,
      description =
          "The most bytes in one chunk before compression, such as 2MiB. A row is never"
              + " split. 0 means no limit other than 512 MiB. Default: ${DEFAULT-VALUE} bytes.")
  long maxBytes = ChunkLimits.DEFAULT.maxBytes();

  @Mixin SelectionOptions cut = new SelectionOptions();
  @Mixin MemoryOption memory = new MemoryOption();
  @Mixin Loader loader = new Loader();

  @Option(names = "--json", description = "Print the report as one JSON object instead of text.")
  boolean asJson;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    cut.index = loader.tables.timeLike(cut.index, false, files);
    loader.expect(files);
    OutputPaths.requireRecording(output, loader::misuse);
    if (maxRows < 0 || maxRowsIfUnsorted < 0) {
      throw loader.misuse("--max-rows and --max-rows-if-unsorted cannot be negative");
    }
    Excerpt excerpt =
        new Excerpt(
            cut.selection(),
            new ChunkLimits(
                maxRows == 0 ? Integer.MAX_VALUE : maxRows,
                maxRowsIfUnsorted == 0 ? Integer.MAX_VALUE : maxRowsIfUnsorted,
                maxBytes == 0 ? Long.MAX_VALUE : maxBytes));
    boolean piped = OutputPaths.isStandardOutput(output);
    if (piped && (asJson || terminal.outIsScreen())) {
      throw loader.misuse(
          "-o - writes binary data, so redirect standard output to a file or a pipe, and leave out --json");
    }
    try (OutputFile file = piped ? null : new OutputFile(output);
        Sources sources =
            new Sources(
                files,
                loader,
                new FooterFiles.Bounded(memory.bytes(loader), null, entity -> true),
                services,
                terminal)) {
      List<StoreId> chosen = excerpt.choose(sources.recordings());
      IngestSummary summary =
          new IngestSummary(() -> sources.report(loader.damage), sources.storeBytes());
      if (file == null) {
        write(excerpt, sources, chosen, summary, terminal.bytes(), services, terminal);
        loader.damage.reportLoss(terminal);
        return 0;
      }
      terminal.status("Writing " + output);
      RrdWriter writer =
          file.write(out -> write(excerpt, sources, chosen, summary, out, services, terminal));
      terminal.status("");
      loader.damage.reportLoss(terminal);
      report(summary, writer, terminal);
    }
    return 0;
  }

  private RrdWriter write(
      Excerpt excerpt,
      Sources sources,
      List<StoreId> chosen,
      IngestSummary summary,
      OutputStream out,
      Services services,
      Terminal terminal)
      throws IOException {
    RrdWriter writer = new RrdWriter(out);
    ParallelWriter parallel = new ParallelWriter(writer);
    sources.forEach(
        chosen,
        store -> {
          excerpt.copy(store, parallel);
          summary.add(store);
        });
    excerpt.finish().forEach(terminal::warn);
    parallel.finish();
    if (excerpt.missedEverything()
        && OutputPaths.replacesInput(files, output, services.plugins())) {
      throw loader.misuse(
          "the chosen entities and times have no data, and the result would replace its own input, "
              + output
              + "; the file is left as it was");
    }
    return writer;
  }

  static String wrote(RrdWriter writer, Path output) {
    return "Wrote %s (%s) to %s."
        .formatted(
            Units.count(writer.chunksWritten(), "chunk"),
            Units.bytes(writer.bytesWritten()),
            output);
  }

  private void report(IngestSummary summary, RrdWriter writer, Terminal terminal)
      throws IOException {
    if (asJson) {
      record Output(long outputChunks, long outputBytes) {}
      terminal.println(
          JsonReport.of(
              summary.figures(), new Output(writer.chunksWritten(), writer.bytesWritten())));
    } else {
      summary.print(terminal);
      terminal.println(wrote(writer, output));
    }
  }
}
