package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.demo.LiveDemo;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubConsole;
import dev.millrace.internal.hub.HubServer;
import dev.millrace.internal.hub.Plugins;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.journal.JournalStats;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description =
        "Run a hub: a server that takes data from Rerun's SDKs, keeps it on disk, and"
            + " serves viewers and queries.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace serve --demo",
      "  millrace serve --memory-limit 2GB --disk-limit 100GB --when-full drop-oldest",
      "  millrace serve --bind 0.0.0.0 --trust 10.1.0.0/16 --retain 30d",
      "  millrace serve --forward-to rerun+https://hub:9876/proxy",
      "  millrace serve drive.rrd --no-journal --port 9877"
    })
final class ServeCommand implements Subcommand {

  /** The subscribers whose tables the console's Tables view shows by default. */
  private static final List<String> CONSOLE_SUBSCRIBERS =
      List.of("entity-tree", "time-histogram", "scalar-stats", "text-log");

  @Parameters(
      paramLabel = "FILE",
      description =
          "Recordings, folders of .rrd files, tables or ROS bags to load at the start. A"
              + " restart does not load a file again, unless the file or its table options have"
              + " changed, or one of its recordings was deleted.")
  List<Path> files = List.of();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "Read options from this file, as lines such as `retain = 30d`. A key is the name"
              + " of an option without its dashes, and a switch takes true or false. The command"
              + " line overrides the file. A running hub applies changes of retain, trust,"
              + " tls-cert and tls-key, and the other keys need a restart.")
  @Nullable Path config;

  @Mixin NetworkOptions network = new NetworkOptions();

  @Mixin ConsoleOptions console = new ConsoleOptions();

  @Mixin StorageOptions storage = new StorageOptions();

  @Mixin ForwardOptions forward = new ForwardOptions();

  @Option(
      names = "--ingest-time",
      description =
          "Add a timeline named ingest_time to all data that is not static. It has the time"
              + " at which the data arrived, by the hub's own clock.")
  boolean ingestTime;

  @Option(
      names = "--catalog",
      paramLabel = "DIR",
      description =
          "Also serve the .rrd files in this folder and its subfolders, to Rerun's viewer"
              + " and to queries. The hub reads them in place, never changes them, and notices"
              + " new ones. The option may be repeated.")
  List<Path> catalog = new ArrayList<>();

  @Option(
      names = "--demo",
      description = "Log a live stream of made-up data, so that there is something to look at.")
  boolean demo;

  @Mixin TableOptions.Timing timing = new TableOptions.Timing();
  @Mixin Loader loader = new Loader();
  @Spec @Nullable CommandSpec spec;

  /** Completes when the hub is to stop, with the cause if that is a failure. */
  private final CompletableFuture<@Nullable String> end = new CompletableFuture<>();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    if (config == null) {
      return serve(null, services, terminal);
    }
    List<String> arguments =
        requireNonNull(spec).root().commandLine().getParseResult().originalArgs();
    ConfigFile file =
        new ConfigFile(config, arguments.subList(arguments.indexOf("serve") + 1, arguments.size()));
    try {
      return file.command().serve(file, services, terminal);
    } catch (ParameterException e) {
      throw file.explain(String.valueOf(e.getMessage()));
    }
  }

  private int serve(@Nullable ConfigFile file, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    Plugins bundles = services.plugins();
    files = InputPaths.withFoldersOpened(files, bundles);
    loader.tables.time(timing);
    loader.expect(files);
    HubStart settings = settings(bundles.has("console"));
    loader.plugins.defaultTo(bundles.shippedDirectory());
    loader.check(files);
    if (settings.console() != null && loader.subscribers.isEmpty()) {
      CONSOLE_SUBSCRIBERS.stream()
          .filter(bundles.named(Plugins.SUBSCRIBER)::contains)
          .forEach(loader.subscribers::add);
    }
    terminal.stampLines();
    bundles.prepare("server");
    Signals.onStop(() -> end.complete(null));
    loader.plugins.start(services);
    loader.prepare(services);
    Hub hub = settings.run(services);
    services.hubFailure().thenAccept(end::complete);
    CompletableFuture<IngestStats> ready = hub.ready().toCompletableFuture();
    CompletableFuture.anyOf(
            ready,
            end,
            new CompletableFuture<Boolean>().completeOnTimeout(true, 1, TimeUnit.SECONDS))
        .join();
    if (!ready.isDone() && !end.isDone()) {
      terminal.tell("loading the journal; writers wait until that is done");
    }
    CompletableFuture.anyOf(ready, end).join();
    if (!end.isDone()) {
      services.flushLog();
      announce(hub, settings, ready.join(), services, terminal);
      feed(hub, services, terminal);
      if (file != null) {
        inBackground(terminal, new ConfigWatcher(file, this, bundles, terminal)::run);
      }
    }
    String failure = end.join();
    boolean clean = HubStart.stop(services);
    if (failure != null) {
      terminal.error(failure + "; the hub stops");
      return MainCommand.BAD_DATA;
    }
    terminal.tell(
        !clean
            ? "Stopped before all data was stored, because time ran out. Data that the hub had not acknowledged may be lost."
            : storage.noJournal ? "Stopped." : "Stopped. All that was stored is synced to disk.");
    return 0;
  }

  private HubStart settings(boolean hasConsole) {
    Map<String, Object> access = network.access(storage.directory, loader::misuse);
    Map<String, Object> forwarding = forward.settings(loader::misuse);
    JournalSettings journal = storage.settings(forward.url != null, loader::misuse);
    for (Path file : files) {
      if (file.toAbsolutePath()
          .normalize()
          .equals(journal.directory().toAbsolutePath().normalize())) {
        throw loader.misuse(file + " is the hub's own data directory, which it loads anyway");
      }
    }
    for (Path folder : catalog) {
      if (!Files.isDirectory(folder) || Files.exists(folder.resolve(HubAdmin.TOKEN_FILE))) {
        throw loader.misuse(
            "--catalog takes a folder of .rrd files, and "
                + folder
                + " is "
                + (Files.isDirectory(folder) ? "a hub's data directory" : "not a folder"));
      }
    }

    return new HubStart(
        journal,
        !storage.noJournal,
        ingestTime,
        catalog,
        access,
        storage.retention(loader::misuse),
        forwarding,
        network.bind,
        network.port,
        console.settings(hasConsole, loader::misuse));
  }

  private void announce(
      Hub hub, HubStart settings, IngestStats recovered, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    JournalStats journal = hub.status().journal();
    HubServer server = Services.require(services.server, HubServer.class);
    HubConsole page = services.console;
    if (network.isBeyondLoopback() && network.certificate == null) {
      terminal.warn(
          "other machines can connect and TLS is off, so anyone on the network path can read the data and the tokens; --tls-cert and --tls-key turn it on");
    }
    terminal.println("Listening at " + server.url());
    terminal.println("Memory limit: " + Units.bytes(settings.storage().memory().limit()) + ".");
    terminal.println(
        journal == null
            ? "No journal: the oldest rows are lost when memory is full, and all data is lost when the hub stops."
            : "Journal: %s, with %s of a disk limit of %s. When it is full, %s."
                .formatted(
                    journal.directory(),
                    Units.bytes(journal.bytes()),
                    Units.bytes(journal.limitBytes()),
                    settings.storage().whenFull() == JournalSettings.WhenFull.WAIT
                        ? "writers wait"
                        : "the oldest data is deleted"));
    if (storage.retain != null) {
      terminal.println(
          "Recordings are deleted after "
              + DurationConverter.text(storage.retain)
              + " without data, unless they are tagged keep=true.");
    }
    if (forward.url != null) {
      terminal.println("Forwarding to " + forward.url + ".");
    }
    if (recovered.rows() > 0) {
      terminal.println("Recovered " + Units.count(recovered.rows(), "row") + " into memory.");
    }
    terminal.println("");
    boolean standard = server.url().equals(HubClients.DEFAULT_URL);
    if (server.address().getPort() == NetworkOptions.RERUN_PORT) {
      terminal.println(
          "This is Rerun's own port: rr.spawn() and `rerun FILE` now send to the hub, and open no window.");
    }
    if (page != null) {
      // Output that is not on a screen goes to a log, where no token belongs.
      terminal.println(
          "Console: "
              + (terminal.outIsScreen() ? page.link() : page.link().replaceFirst("#.*", "")));
    }
    terminal.println(
        "To log:  rr.connect_grpc(" + (standard ? "" : "\"" + server.url() + "\"") + ")");
    terminal.println("To view: rerun --connect " + server.url());
    terminal.println("To browse all runs: rerun --new " + server.url().replaceFirst("/proxy$", ""));
    terminal.text().flush();
  }

  /** Starts the sources of data within this process: the files to load, the demo and the shell. */
  private void feed(Hub hub, Services services, Terminal terminal) {
    inBackground(
        terminal,
        () -> {
          StartupFiles startup = new StartupFiles(loader, hub, services, terminal);
          for (Path file : files) {
            startup.load(file);
          }
        });
    if (demo) {
      services.plugins().start("demo");
      inBackground(terminal, () -> hub.ingest(new LiveDemo(), DamagePolicy.STOP));
    }
    if (loader.shell) {
      inBackground(
          terminal,
          () -> {
            loader.runShell(services, terminal);
            end.complete(null);
          });
    }
  }

  @FunctionalInterface
  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  private static void inBackground(Terminal terminal, Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IngestClosedException | InterruptedException stopping) {
                Thread.currentThread().interrupt();
              } catch (IOException | MillraceException e) {
                terminal.error(String.valueOf(e.getMessage()));
              }
            },
            "millrace-source");
    thread.setDaemon(true);
    thread.start();
  }
}
