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

/** Loads files into the store, and holds the options of every command that does so. */
final class Loader {
  /** What was loaded, and how long that took. */
  record Report(
      IngestStats stats, String strategy, long inputBytes, int warnings, double seconds) {}

  @Option(
      names = "--strategy",
      paramLabel = "NAME",
      description =
          "The ingestion strategy, which decides which threads decode and store the data:"
              + " partitioned (a pool of workers), per-store (a thread for each recording),"
              + " single (one thread), inline (the thread that reads), or a plug-in's. Default:"
              + " partitioned.")
  @Nullable String strategy;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description =
          "The number of worker threads, for a strategy that has a pool of them. Default:"
              + " one per core.")
  @Nullable Integer workers;

  @Option(
      names = "--queue-capacity",
      paramLabel = "N",
      description =
          "How many messages may have been read and not yet stored before reading pauses."
              + " Default: 1000 per core, and at least 2000.")
  @Nullable Integer queueCapacity;

  @Mixin DamageOption damage = new DamageOption();

  @Option(
      names = "--subscribers",
      split = ",",
      paramLabel = "NAME",
      description =
          "The built-in subscribers to run, separated by commas, or `all` or `none`. A"
              + " subscriber is a plug-in that is told of every change to the rows in memory;"
              + " `millrace plugins` lists them. Subscribers that --plugins installs run in any"
              + " case. Default: none, except that serve runs the four whose tables its console"
              + " shows.")
  List<String> subscribers = new ArrayList<>();

  @Mixin TableOptions tables = new TableOptions();
  @Mixin PluginOption plugins = new PluginOption();

  @Option(
      names = "--shell",
      description =
          "After loading, open an interactive shell (Apache Felix Gogo) in which you can"
              + " load more files, change the strategy, and start or stop bundles.")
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

  /**
   * Refuses the options that have no effect on these inputs. With --shell all are accepted, since
   * the user may load other files later.
   */
  void expect(List<Path> inputs) {
    if (!shell) {
      tables.expect(inputs);
      given()
          .refuse(
              inputs.isEmpty() ? List.of("--continue-on-error") : List.of(),
              "without a FILE to read");
    }
  }

  /** Refuses all the options for loading, for a command that asks a hub and so loads nothing. */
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

  /**
   * Ingests the files one after the other, so that a later file's store info replaces an earlier
   * one's.
   */
  Report load(List<Path> files, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    return load(files, direct(services), services, terminal);
  }

  /** Ingests the files one after the other, into a given target. */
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

  /** Ingests a source to its end. It is the pipeline, a hub, or a loader that spills to disk. */
  @FunctionalInterface
  interface Target {
    IngestStats ingest(MessageSource source, DamagePolicy onDamage) throws InterruptedException;
  }

  /** Ingests one file. Any thread may call this. */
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

  /**
   * Starts the plug-ins, and configures the pipeline. The options are applied after the plug-ins'
   * configuration files, so that they override those.
   */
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
