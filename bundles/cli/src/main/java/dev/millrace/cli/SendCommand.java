package dev.millrace.cli;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.table.TableListener;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.inputs.Input;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.internal.inputs.LocalRuns;
import dev.millrace.internal.journal.DataDirectory;
import dev.millrace.internal.journal.JournalStats;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "send",
    description =
        "Upload recordings, tables or ROS bags to a hub. Rows that the hub already has"
            + " are not stored again.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace send drive.rrd",
      "  millrace send rig.csv --recording fleet/run-17 --entity /rig --index log_time=Time --scalars",
      "  millrace send runs/*.rrd --to rerun+http://lab:9876/proxy"
    })
final class SendCommand implements Subcommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = Inputs.DESCRIPTION)
  List<Path> files = List.of();

  @Option(
      names = "--to",
      paramLabel = "URL",
      description = "The hub to send to. Default: ${DEFAULT-VALUE}.")
  String url = HubClients.DEFAULT_URL;

  @Option(
      names = "--recording",
      paramLabel = "ID",
      description =
          "Add all the files to the recording with this id or APPLICATION/ID, which is"
              + " created if the hub does not have it. Default: a recording keeps its own id, and"
              + " a table or bag is named after its file.")
  @Nullable String recording;

  @Mixin HubAccess access = new HubAccess();
  @Mixin TableOptions.Timing timing = new TableOptions.Timing();
  @Mixin TableOptions tables = new TableOptions();
  @Mixin PluginOption plugins = new PluginOption();
  @Mixin DamageOption damage = new DamageOption();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    files = InputPaths.withFoldersOpened(files, services.plugins());
    tables.time(timing);
    tables.expect(files);
    plugins.startIfGiven(services);
    if (files.stream().anyMatch(file -> HubAccess.isUrl(file.toString()) && !Files.exists(file))) {
      throw new HubException("the hub goes after --to, as in `millrace send FILE --to URL`", true);
    }
    Inputs.totalBytes(files);
    boolean refused = false;
    try (HubClient hub = access.connect(url, services)) {
      Thread watcher = new Thread(() -> explainWaits(hub, terminal), "millrace-send-watcher");
      watcher.setDaemon(true);
      watcher.start();
      for (Path file : files) {
        terminal.status("Sending " + file);
        HubClient.Receipt receipt = send(file, hub, services, terminal);
        terminal.status("");
        terminal.println(
            file
                + ": "
                + (!receipt.confirmed()
                    ? Units.count(receipt.sent(), "message") + " sent"
                    : Units.count(receipt.accepted(), "message")
                        + (receipt.durable() ? " stored and synced" : " stored, in memory only")));
        terminal.text().flush();
        sendTables(file, hub, terminal);
        if (receipt.refused() > 0) {
          refused = true;
          terminal.tell(
              (damage.continueOnError ? "warning: " : "error: ")
                  + file
                  + ": the hub refused "
                  + Units.count(receipt.refused(), "message")
                  + "; the first was "
                  + String.valueOf(receipt.firstRefusal()).replaceFirst("^\\S+: ", ""));
        }
      }
    }
    damage.reportLoss(terminal);
    return refused && !damage.continueOnError ? MainCommand.BAD_DATA : 0;
  }

  private HubClient.Receipt send(Path file, HubClient hub, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    DamagePolicy policy = damage.policy(terminal);
    TableListener listener = Inputs.listener(terminal, policy);
    SendTarget target = recording == null ? null : new SendTarget(recording, hub);
    if (InputPaths.isDataDirectory(file)) {
      try (DataDirectory directory = services.journals().read(file, policy)) {
        return hub.send(
            target == null
                ? directory.messages()
                : target.moved(directory.messages(), file.toString()),
            policy);
      }
    }
    try (Input input = Inputs.read(file, tables, services, terminal)) {
      if (target == null) {
        return input.isTable() || input.isImported()
            ? hub.send(input.messages(services.format(), listener), policy)
            : hub.send(input.bytes(), policy, listener.warnings());
      }
      return hub.send(
          input.isTable()
              ? target.table(input, listener)
              : target.moved(input.messages(services.format(), listener), input.name()),
          policy);
    }
  }

  private static void sendTables(Path file, HubClient hub, Terminal terminal)
      throws IOException, InterruptedException {
    for (Map.Entry<String, Path> table :
        LocalRuns.keptIn(InputPaths.isDataDirectory(file) ? List.of(file) : List.of()).entrySet()) {
      hub.keep(table.getKey(), LocalRuns.readKept(table.getValue()));
      terminal.println(file + ": stored the table '" + table.getKey() + "'");
    }
  }

  private static void explainWaits(HubClient hub, Terminal terminal) {
    try {
      String cause = null;
      while (cause == null) {
        Thread.sleep(5000);
        JournalStats journal = hub.status().journal();
        cause = journal == null ? null : journal.waitingFor();
      }
      terminal.warn("the hub is holding writers back, since " + cause);
    } catch (InterruptedException | HubException gone) {
      Thread.currentThread().interrupt();
    }
  }
}
