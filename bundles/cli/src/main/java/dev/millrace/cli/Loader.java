package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableListener;
import dev.millrace.cli.output.Progress;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.inputs.Input;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.internal.journal.DataDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of every command that fills the store, and the filling. */
final class Loader {
  /** What loading took. */
  record Report(
      IngestStats stats, String strategy, long inputBytes, int warnings, double seconds) {}

  @Option(
      names = "--strategy",
      paramLabel = "NAME",
      description =
          "Which threads do the work: partitioned (the default), per-store, single or inline.")
  @Nullable String strategy;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "Threads for the strategy. Default: one per core.")
  @Nullable Integer workers;

  @Option(
      names = "--queue-capacity",
      paramLabel = "N",
      description = "Messages that may be read and not yet stored. Default: 1000 per core.")
  @Nullable Integer queueCapacity;

  @Mixin DamageOption damage = new DamageOption();

  @Option(
      names = "--subscribers",
      split = ",",
      paramLabel = "NAME",
      description =
          "Subscribers to run besides those in --plugins; or all, or none. Default: none, but for serve those of its console.")
  List<String> subscribers = new ArrayList<>();

  @Mixin TableOptions tables = new TableOptions();
  @Mixin PluginOption plugins = new PluginOption();

  @Option(
      names = "--shell",
      description = "After loading, open a Gogo shell with Millrace's commands.")
  boolean shell;

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec spec;

  private final AtomicLong bytesRead = new AtomicLong();
  private final AtomicInteger warnings = new AtomicInteger();
  private final AtomicReference<IngestStats> total = new AtomicReference<>(IngestStats.NONE);

  /** An error of usage in the command that has these options. */
  ParameterException misuse(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }

  /** Refuses the options that these inputs leave without effect. The shell may load any other. */
  void expect(List<Path> inputs) {
    if (!shell) {
      tables.expect(inputs);
      given()
          .refuse(
              inputs.isEmpty() ? List.of("--continue-on-error") : List.of(),
              "without a FILE to read");
    }
  }

  /** For a command that asks a hub, and so loads nothing. */
  void refuseForHub() {
    List<String> options = new ArrayList<>(tables.names());
    options.addAll(
        List.of(
            "--strategy",
            "--workers",
            "--queue-capacity",
            "--continue-on-error",
            "--subscribers",
            "--plugins",
            "--shell"));
    given().refuse(options, "with a hub's URL, since no file is loaded");
  }

  /** Whether the user has chosen how the pipeline is to run, and so expects it to. */
  boolean tunesPipeline() {
    return strategy != null || workers != null || queueCapacity != null;
  }

  GivenOptions given() {
    return new GivenOptions(requireNonNull(spec));
  }

  /** Ingests the files one after the other, so that the later one's store info counts. */
  Report load(List<Path> files, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    return load(files, direct(services), services, terminal);
  }

  /** Likewise, by way of a target. */
  Report load(List<Path> files, Target target, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    return measure(
        check(files),
        () -> {
          for (Path file : files) {
            ingest(file, services, terminal, target);
          }
        },
        services,
        terminal);
  }

  /** Ingests bytes that have no path, and leaves them open. */
  Report load(ByteSource bytes, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    return measure(
        bytes.size(),
        () -> {
          try (Input input = new Input(bytes, tables, services.plugins(), terminal::warn)) {
            ingest(input, services, terminal, direct(services));
          }
        },
        services,
        terminal);
  }

  @FunctionalInterface
  private interface Loading {
    void run() throws IOException, InterruptedException;
  }

  private Report measure(long totalBytes, Loading loading, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    prepare(services);
    // In the shell, a user can switch to a strategy that has workers.
    if (!shell) {
      refuseIdleWorkers(services.ingestor());
    }
    long start = System.nanoTime();
    Progress progress =
        new Progress(
            terminal, totalBytes, bytesRead::get, () -> services.metrics().totals().rows());
    try (progress) {
      loading.run();
      services.subscriptions().awaitIdle();
    }
    if (shell) {
      runShell(services, terminal);
      services.subscriptions().awaitIdle();
    }
    double seconds = (double) (System.nanoTime() - start) / 1e9;
    services.flushLog();
    damage.reportLoss(terminal);
    String active = "";
    for (StrategyStatus installed : services.ingestor().strategies()) {
      active = installed.active() ? installed.name() : active;
    }
    return new Report(
        damage.including(requireNonNull(total.get())),
        active,
        bytesRead.get(),
        warnings.get(),
        seconds);
  }

  private void refuseIdleWorkers(Ingestor ingestor) {
    for (StrategyStatus installed :
        workers == null ? List.<StrategyStatus>of() : ingestor.strategies()) {
      if (installed.active() && !installed.usesWorkers()) {
        given()
            .refuse(
                List.of("--workers"),
                "with the strategy '" + installed.name() + "', which has no pool of workers");
      }
    }
  }

  /** Fails if an input cannot be read, and returns {@link Inputs#totalBytes}. */
  long check(List<Path> files) throws IOException {
    if (files.stream().filter(InputPaths::isStandardInput).count() + (shell ? 1 : 0) > 1) {
      throw misuse("standard input can be read only once, by - or by --shell");
    }
    return Inputs.totalBytes(files);
  }

  void runShell(Services services, Terminal terminal) throws IOException, InterruptedException {
    services.plugins().start("shell");
    Shell.run(new ShellCommands(services, this, terminal), services.context(), terminal);
  }

  /** What takes all of a source. */
  @FunctionalInterface
  interface Target {
    IngestStats ingest(MessageSource source, DamagePolicy onDamage) throws InterruptedException;
  }

  /** Any thread may call it. */
  IngestStats ingest(Path file, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    return ingest(file, services, terminal, direct(services));
  }

  /** In a hub, data must pass through the hub, or its journal would not confirm it. */
  private static Target direct(Services services) {
    return (source, onDamage) -> {
      Hub hub = services.hub();
      return hub != null
          ? hub.ingest(source, onDamage)
          : services.ingestor().ingest(source, onDamage);
    };
  }

  IngestStats ingest(Path file, Services services, Terminal terminal, Target target)
      throws IOException, InterruptedException {
    if (!InputPaths.isDataDirectory(file)) {
      try (Input input = Inputs.read(file, tables, services, terminal)) {
        return ingest(input, services, terminal, target);
      }
    }
    DamagePolicy policy = damage.policy(terminal);
    try (DataDirectory directory = services.journals().read(file, policy)) {
      IngestStats stats = target.ingest(directory.messages(), policy);
      for (DataDirectory.File part : directory.files()) {
        bytesRead.addAndGet(part.bytes().size());
      }
      total.accumulateAndGet(stats, IngestStats::plus);
      return stats;
    }
  }

  private IngestStats ingest(Input input, Services services, Terminal terminal, Target target)
      throws IOException, InterruptedException {
    DamagePolicy policy = damage.policy(terminal);
    Consumer<InputException> counted =
        warning -> {
          warnings.incrementAndGet();
          terminal.warn(String.valueOf(warning.getMessage()));
        };
    MessageSource source =
        input.isTable()
            ? input.table(null, new TableListener(terminal::note, counted, policy))
            : input.isImported()
                ? input.imported(null, counted)
                : services.format().open(new Counted(input.bytes()), counted);
    IngestStats stats = target.ingest(source, policy);
    bytesRead.addAndGet(input.isTable() || input.isImported() ? input.size() : 0);
    total.accumulateAndGet(stats, IngestStats::plus);
    return stats;
  }

  /** The options come after the plug-ins' configuration, and so override it. */
  void prepare(Services services) throws InterruptedException {
    Ingestor ingestor = services.ingestor();
    if (shell
        || plugins.directory != null
        || (strategy != null && !strategy.equals(ingestor.settings().strategy()))) {
      plugins.start(services);
    }
    if (strategy != null) {
      PluginOption.requireStrategy(strategy, services);
    }
    ingestor.configure(settings(ingestor.settings()));
    if (!subscribers.isEmpty()) {
      PluginOption.startSubscribers(subscribers, services);
    }
  }

  private IngestSettings settings(IngestSettings before) {
    IngestSettings settings = before;
    try {
      settings = strategy == null ? settings : settings.withStrategy(strategy);
      settings = workers == null ? settings : settings.withWorkers(workers);
      return queueCapacity == null ? settings : settings.withQueueMessages(queueCapacity);
    } catch (IllegalArgumentException e) {
      throw misuse(String.valueOf(e.getMessage()));
    }
  }

  private final class Counted implements ByteSource {
    private final ByteSource source;
    private final AtomicLong furthest = new AtomicLong();

    Counted(ByteSource source) {
      this.source = source;
    }

    @Override
    public String name() {
      return source.name();
    }

    @Override
    public long size() throws IOException {
      return source.size();
    }

    @Override
    public int read(long position, byte[] target, int at, int length) throws IOException {
      int count = source.read(position, target, at, length);
      long end = position + count;
      bytesRead.addAndGet(
          count > 0 ? Math.max(0, end - furthest.getAndAccumulate(end, Math::max)) : 0);
      return count;
    }

    @Override
    public boolean isReady() throws IOException {
      return source.isReady();
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }
}
