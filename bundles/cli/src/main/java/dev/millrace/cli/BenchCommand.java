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
        "Compare the speed of the ingestion strategies and subscribers on the same input,"
            + " and time the converters.",
    sortOptions = false,
    footer = {
      "%nThe command exits with 1 if the strategies do not all store the same data, or if a plug-in fails.",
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
          "Recordings, ROS bags or tables. They are ingested at the same time, as one"
              + " workload. Default: three generated workloads.")
  List<Path> files = List.of();

  @Option(
      names = "--strategies",
      split = ",",
      paramLabel = "NAME",
      description =
          "The ingestion strategies to compare, separated by commas. Default: all that are"
              + " installed.")
  List<String> strategies = List.of();

  @Option(
      names = "--workers",
      split = ",",
      paramLabel = "N",
      description =
          "The numbers of worker threads to try, such as 1,2,4, for each strategy that has"
              + " a pool of workers. Default: one thread per core.")
  List<Integer> workers = List.of();

  @Option(
      names = "--queue-capacity",
      split = ",",
      paramLabel = "N",
      description =
          "The queue capacities to try, separated by commas. A capacity is the number of"
              + " messages that may have been read and not yet stored. Default: 1000 per core,"
              + " and at least 2000.")
  List<Integer> capacities = List.of();

  @Option(
      names = "--subscribers",
      split = ",",
      paramLabel = "NAME",
      description =
          "The subscribers to time, separated by commas, or `all` or `none`. Each is timed"
              + " alone, and then all of them together. Default: all.")
  List<String> subscribers = List.of();

  @Option(
      names = "--converters",
      split = ",",
      paramLabel = "NAME",
      description =
          "The converters to time on a generated table of 200,000 rows: any of arrow,"
              + " parquet, csv and jsonl, or `all` or `none`. Default: all if no FILE is given,"
              + " and otherwise none.")
  List<String> converters = List.of();

  @Mixin TableOptions.Timing timing = new TableOptions.Timing();
  @Mixin TableOptions tables = new TableOptions();
  @Mixin PluginOption plugins = new PluginOption();

  @Option(
      names = "--runs",
      paramLabel = "N",
      description =
          "How many times each combination of settings is timed, after a warm-up. It takes"
              + " at least 6 runs to tell a real difference from noise. Default:"
              + " ${DEFAULT-VALUE}.")
  int runs = 9;

  @Option(
      names = "--frames",
      paramLabel = "N",
      description =
          "In extra runs, a simulated viewer queries the data 60 times a second while it is"
              + " ingested. This is how many of its frames to time for each strategy. 0 leaves"
              + " these runs out. Default: ${DEFAULT-VALUE}.")
  int frames = 60;

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description =
          "Compare the times with those of an earlier run, whose --json output is in this"
              + " file.")
  @Nullable Path baseline;

  @Option(
      names = "--chart",
      paramLabel = "FILE.svg",
      description = "Draw the messages per second as a bar chart, in this SVG file.")
  @Nullable Path chart;

  @Option(
      names = "--profile",
      paramLabel = "FILE.jfr",
      description =
          "Profile the runs with Java Flight Recorder, into this file. The profile has an"
              + " event for each stage of ingestion.")
  @Nullable Path profile;

  @Option(names = "--json", description = "Print the report as one JSON object instead of text.")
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
      if (OutputPaths.isStandardOutput(output)) {
        throw misuse(
            actual + ", and cannot go to standard output, which has the report; give a file name");
      }
      OutputPaths.require(
          output, Set.of(extension), actual + "; name it ." + extension, this::misuse);
      OutputPaths.requireApart(files, output, this::misuse);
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
