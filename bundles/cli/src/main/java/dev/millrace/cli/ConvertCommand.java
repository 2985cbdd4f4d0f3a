package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.TableListener;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.internal.inputs.Input;
import dev.millrace.internal.inputs.RecordingMerge;
import dev.millrace.rrd.ParallelWriter;
import dev.millrace.rrd.RrdWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "convert",
    description =
        "Turn tables, ROS bags and recordings into one recording. The input need not fit"
            + " in memory.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace convert sensors.csv -o sensors.rrd --index time --scalars",
      "  millrace convert poses.parquet -o poses.rrd --index t:ms --map x,y,z=/robot:Points3D:positions",
      "  millrace convert drive.mcap -o drive.rrd --topics '/camera/**' --from +60s --to +90s",
      "  millrace convert arm.rrd camera.rrd -o run.rrd --recording fleet/run-17"
    })
final class ConvertCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "A CSV, TSV, JSON Lines, Parquet, Arrow, MCAP or .rrd file, a ROS bag, a folder"
              + " of Parquet files, or - for standard input. Files may be gzipped.")
  List<Path> files = List.of();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT.rrd",
      description =
          "Required. The recording to write, or - for standard output. An existing file is replaced"
              + " only once the new one is complete.")
  Path output = Path.of("");

  @Option(
      names = "--recording",
      paramLabel = "ID",
      description =
          "The name of the new recording, as APPLICATION/ID, or as one word that serves as"
              + " both. Default: the output's file name without its extension.")
  @Nullable String recording;

  @Option(
      names = "--from",
      paramLabel = "T",
      description =
          "Keep only those messages of a bag whose log time is T or later. Give a date, or"
              + " a time such as +10s, which counts from the bag's start.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "T",
      description =
          "Keep only those messages of a bag whose log time is T or earlier. Write T as for"
              + " --from.")
  @Nullable String to;

  @Mixin TableOptions.Timing timing = new TableOptions.Timing();
  @Mixin TableOptions tables = new TableOptions();
  @Mixin PluginOption plugins = new PluginOption();
  @Mixin DamageOption damage = new DamageOption();
  @Spec @Nullable CommandSpec spec;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    tables.time(timing);
    tables.imports.between(from, to);
    tables.expect(files);
    OutputPaths.requireRecording(output, this::misuse);
    plugins.startIfGiven(services);
    Inputs.totalBytes(files);
    if (OutputPaths.isStandardOutput(output)) {
      if (terminal.outIsScreen()) {
        throw misuse("-o - writes binary data, so redirect standard output to a file or a pipe");
      }
      write(terminal.bytes(), services, terminal);
      return 0;
    }
    OutputPaths.requireApart(files, output, this::misuse);
    try (OutputFile file = new OutputFile(output)) {
      terminal.println(
          OptimizeCommand.wrote(file.write(out -> write(out, services, terminal)), output));
    }
    return 0;
  }

  private RrdWriter write(OutputStream out, Services services, Terminal terminal)
      throws IOException {
    String name =
        recording != null
            ? recording
            : OutputPaths.isStandardOutput(output)
                ? "table"
                : String.valueOf(output.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
    StoreId store = StoreId.named(name);
    if (store.applicationId().isEmpty() || store.recordingId().isEmpty()) {
      throw misuse("--recording must be ID or APPLICATION/ID, and neither part may be empty");
    }
    RrdWriter writer = new RrdWriter(out);
    RecordingMerge merge = new RecordingMerge(store, List.of());
    ParallelWriter parallel = new ParallelWriter(writer);
    DamagePolicy policy = damage.policy(terminal);
    TableListener listener = Inputs.listener(terminal, policy);
    for (Path file : files) {
      terminal.status("Converting " + file);
      try (Input input = Inputs.read(file, tables, services, terminal)) {
        Conversion table = input.isTable() ? input.table(store, listener) : null;
        if (table != null) {
          table.requireFitting(merge.timelines());
        }
        (table != null ? table : input.messages(services.format(), listener))
            .drainTo(policy.sink(message -> parallel.accept(merge.move(message, input.name()))));
      }
    }
    terminal.status("");
    parallel.finish();
    damage.reportLoss(terminal);
    return writer;
  }

  private ParameterException misuse(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }
}
