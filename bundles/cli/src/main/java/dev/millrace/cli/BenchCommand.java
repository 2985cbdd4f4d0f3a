package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.query.QueryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "bench",
    description =
        "Run the strategies and subscribers side by side on the same input, and time the converters.",
    sortOptions = false,
    footer = {
      "%nIt exits 1 if the strategies store different cells, or a plug-in fails.",
      "%nExamples:",
      "  millrace bench",
      "  millrace bench drive.rrd --workers 1,2 --subscribers none --chart bench.svg",
      "  millrace bench drive.rrd --json > before.json",
      "  millrace bench drive.rrd --plugins my-plugins --baseline before.json"
    })
final class BenchCommand implements Subcommand {
  @Parameters(
      paramLabel = "FILE",
      description =
          "Recordings, bags or tables to ingest at once, as one workload. Default: three generated workloads.")
  List<Path> files = List.of();

  @Option(
      names = "--strategies",
      split = ",",
      paramLabel = "NAME",
      description = "Default: all that are installed.")
  List<String> strategies = List.of();

  @Option(
      names = "--workers",
      split = ",",
      paramLabel = "N",
      description = "For the strategies that use workers. Default: one per core.")
  List<Integer> workers = List.of();

  @Option(
      names = "--queue-capacity",
      split = ",",
      paramLabel = "N",
      description = "In messages. Default: that of ingest.")
  List<Integer> capacities = List.of();

  @Option(
      names = "--subscribers",
      split = ",",
      paramLabel = "NAME",
      description = "Each is timed alone, and then all together. Or all (the default), or none.")
  List<String> subscribers = List.of();

  @Option(
      names = "--converters",
      split = ",",
      paramLabel = "NAME",
      description = "Time these on a generated table. Or all (the default without FILE), or none.")
  List<String> converters = List.of();

  @Mixin TableOptions.Timing timing = new TableOptions.Timing();
  @Mixin TableOptions tables = new TableOptions();
  @Mixin PluginOption plugins = new PluginOption();

  @Option(
      names = "--runs",
      paramLabel = "N",
      description =
          "Rounds after the warm-up, each with one timed run of every setup. A verdict needs 6. Default: ${DEFAULT-VALUE}.")
  int runs = 9;

  @Option(
      names = "--frames",
      paramLabel = "N",
      description =
          "Frames of the reader to collect for each; 0 for no reader. Default: ${DEFAULT-VALUE}.")
  int frames = 60;

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description = "Compare with the JSON of an earlier run.")
  @Nullable Path baseline;

  @Option(names = "--chart", paramLabel = "FILE.svg", description = "Draw the comparison.")
  @Nullable Path chart;

  @Option(
      names = "--profile",
      paramLabel = "FILE.jfr",
      description = "Record with Flight Recorder, with an event for each stage.")
  @Nullable Path profile;

  @Option(names = "--json", description = "Report as one JSON object.")
  boolean asJson;

  @Spec @Nullable CommandSpec spec;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    if (runs < 1 || frames < 0) {
      throw misuse("--runs must be at least 1, and --frames at least 0");
    }
    for (Path file : files) {
      if (InputPaths.isStandardInput(file)
          || (Inputs.isSpecial(file) && !Files.isDirectory(file))) {
        throw misuse("bench reads its input many times, so " + file + " must be a regular file");
      }
      Inputs.totalBytes(List.of(file));
    }
    tables.time(timing);
    if (formats().isEmpty()) {
      tables.expect(files);
    }
    requireName(chart, "svg", "the chart is SVG");
    requireName(profile, "jfr", "the profile is a Flight Recorder file");
    services.plugins().start("bench");
    return new BenchRun(this).run(services, terminal);
  }

  private void requireName(@Nullable Path output, String extension, String actual)
      throws IOException {
    if (output != null) {
      if (Inputs.isStandardOutput(output)) {
        throw misuse(
            "standard output has the report, so " + actual + " and needs a name of its own");
      }
      OutputNames.require(
          output, Set.of(extension), actual + "; name it ." + extension, this::misuse);
      Inputs.requireApart(files, output, this::misuse);
    }
  }

  List<ResultFormat> formats() {
    List<String> known = List.of("arrow", "parquet", "csv", "jsonl");
    PluginOption.requireNoneAlone("--converters", converters);
    converters.stream()
        .filter(name -> !known.contains(name) && !name.equals("all") && !name.equals("none"))
        .findAny()
        .ifPresent(
            name -> {
              throw new QueryException("converter", name, known);
            });
    List<String> names =
        converters.contains("all") || (converters.isEmpty() && files.isEmpty())
            ? known
            : converters.stream().filter(known::contains).distinct().toList();
    return names.stream().map(ResultFormat::ofFile).toList();
  }

  ParameterException misuse(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }
}
