package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.cli.bench.Baseline;
import dev.millrace.cli.bench.BenchReport;
import dev.millrace.cli.bench.Chart;
import dev.millrace.cli.bench.FlightRecording;
import dev.millrace.cli.output.JsonReport;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.bench.Bench;
import dev.millrace.internal.bench.Result;
import dev.millrace.internal.bench.Setup;
import dev.millrace.internal.bench.Workload;
import dev.millrace.internal.bench.Workloads;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Runs the benchmark. This is separate from {@link BenchCommand}, because picocli inspects that
 * class before the benchmark's bundle has been started, when these types cannot be loaded yet.
 */
record BenchRun(BenchCommand given) {
  int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    Baseline earlier = given.baseline == null ? Baseline.NONE : Baseline.read(given.baseline);
    given.plugins.start(services);
    List<Setup> setups = setups(services);
    try (OutputFile chartFile = given.chart == null ? null : new OutputFile(given.chart);
        OutputFile profileFile = given.profile == null ? null : new OutputFile(given.profile)) {
      terminal.status("Generating workloads");
      List<Workload> workloads =
          given.files.isEmpty() ? Workloads.generate() : List.of(Workload.of(given.files));
      BenchFiles opener = new BenchFiles(given.tables, services, terminal);
      List<Workload> converted = opener.tables(given.formats());
      List<Setup> usual = List.of(host(setups, services.ingestor().settings()));
      Bench bench =
          new Bench(
              services.ingestor(),
              services.metrics(),
              services.subscriptions(),
              terminal::status,
              opener,
              given.runs,
              given.frames);
      Map<Workload, List<Setup>> plan = new LinkedHashMap<>();
      workloads.forEach(workload -> plan.put(workload, setups));
      converted.forEach(workload -> plan.put(workload, usual));
      List<Result> results =
          profileFile == null
              ? bench.run(plan)
              : FlightRecording.during(() -> bench.run(plan), profileFile);
      BenchReport report = new BenchReport(results, earlier);
      if (given.baseline != null
          && results.stream().allMatch(result -> earlier.seconds(result) == null)) {
        terminal.warn(
            given.baseline
                + " has nothing to compare with: none of its results has the same workload, strategy, workers, queue capacity and subscribers");
      }
      if (given.asJson) {
        terminal.println(JsonReport.of(report.figures()));
      } else {
        report.print(terminal);
      }
      if (chartFile != null) {
        chartFile.write(out -> Chart.draw(results, out));
      }
    }
    return 0;
  }

  /**
   * The setups to time. First comes each strategy without subscribers, with each number of workers
   * and queue capacity. The setups with subscribers follow, all on the {@link #host} setup.
   */
  private List<Setup> setups(Services services) {
    IngestSettings usual = services.ingestor().settings();
    given.strategies.forEach(name -> PluginOption.requireStrategy(name, services));
    Set<Setup> setups = new LinkedHashSet<>();
    try {
      for (StrategyStatus strategy : services.ingestor().strategies()) {
        if (given.strategies.isEmpty() || given.strategies.contains(strategy.name())) {
          for (int count :
              strategy.usesWorkers() && !given.workers.isEmpty()
                  ? given.workers
                  : List.of(usual.workers())) {
            for (int capacity :
                given.capacities.isEmpty() ? List.of(usual.queueMessages()) : given.capacities) {
              IngestSettings settings =
                  usual
                      .withStrategy(strategy.name())
                      .withWorkers(count)
                      .withQueueMessages(capacity);
              setups.add(new Setup(settings, strategy.usesWorkers(), List.of()));
            }
          }
        }
      }
    } catch (IllegalArgumentException e) {
      throw given.misuse(String.valueOf(e.getMessage()));
    }
    if (setups.stream().noneMatch(Setup::usesWorkers)) {
      new GivenOptions(requireNonNull(given.spec))
          .refuse(List.of("--workers"), "with these strategies, which have no pool of workers");
    }
    Setup host = host(setups, usual);
    List<String> names =
        PluginOption.startSubscribers(
            given.subscribers.isEmpty() ? List.of("all") : given.subscribers, services);
    names.forEach(name -> setups.add(host.with(List.of(name))));
    setups.add(host.with(names));
    return List.copyOf(setups);
  }

  /**
   * The setup on which subscribers and converters are timed: the one that is closest to the default
   * settings.
   */
  private static Setup host(Collection<Setup> setups, IngestSettings usual) {
    return Collections.max(
            setups,
            Comparator.<Setup, Boolean>comparing(
                    setup -> setup.settings().strategy().equals(usual.strategy()))
                .thenComparing(setup -> setup.settings().workers())
                .thenComparing(
                    setup -> -Math.abs(setup.settings().queueMessages() - usual.queueMessages())))
        .with(List.of());
  }
}
