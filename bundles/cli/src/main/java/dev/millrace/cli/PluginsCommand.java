package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.output.JsonReport;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.PluginStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "plugins",
    description =
        "List the installed strategies, subscribers, converters and importers with their"
            + " states, or start and stop a hub's subscribers.",
    sortOptions = false,
    subcommands = NewPluginCommand.class,
    footer = {
      "%nExamples:",
      "  millrace plugins",
      "  millrace plugins --plugins my-plugins --json",
      "  millrace plugins " + HubClients.DEFAULT_URL + " --start scalar-stats"
    })
final class PluginsCommand implements Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "URL",
      description =
          "The hub whose plug-ins to list. Default: no hub is asked, and the plug-ins of"
              + " this installation are listed.")
  @Nullable String url;

  @Option(
      names = "--start",
      paramLabel = "NAME",
      description =
          "Start or resume this subscriber on the hub. This needs the role admin. The"
              + " option may be repeated.")
  List<String> toStart = new ArrayList<>();

  @Option(
      names = "--stop",
      paramLabel = "NAME",
      description =
          "Pause this subscriber on the hub. This needs the role admin. The option may be"
              + " repeated.")
  List<String> toStop = new ArrayList<>();

  @Mixin TokenOption token = new TokenOption();
  @Mixin HubAccess access = new HubAccess();
  @Mixin PluginOption plugins = new PluginOption();

  @Option(names = "--json", description = "Print the report as one JSON object instead of text.")
  boolean asJson;

  @Spec @Nullable CommandSpec spec;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    var subcommand = requireNonNull(spec).commandLine().getParseResult().subcommand();
    if (subcommand != null) {
      return ((NewPluginCommand) subcommand.commandSpec().userObject()).run(terminal);
    }
    if (url == null) {
      access.refuseWithoutHub();
    }
    if (toStart.isEmpty() && toStop.isEmpty()) {
      new GivenOptions(requireNonNull(spec))
          .refuse(
              List.of("--data-dir"),
              "without --start or --stop, since listing needs no admin token");
    }
    PluginList list = new PluginList(url == null ? here(services, terminal) : ofHub(url, services));
    if (asJson) {
      terminal.println(JsonReport.of(list.figures()));
    } else {
      list.print(terminal.text());
    }
    return 0;
  }

  private PluginStatus ofHub(String address, Services services) throws InterruptedException {
    if (plugins.directory != null) {
      throw new HubException(
          "--plugins cannot be used with a hub's URL, since a hub installs code only from the directory that `serve --plugins` names",
          true);
    }
    try (HubClient hub = access.connect(address, services)) {
      for (String name : toStop) {
        hub.setSubscriber(name, false, token.read(hub));
      }
      for (String name : toStart) {
        hub.setSubscriber(name, true, token.read(hub));
      }
      return hub.plugins();
    }
  }

  private PluginStatus here(Services services, Terminal terminal) throws InterruptedException {
    if (!toStart.isEmpty() || !toStop.isEmpty()) {
      throw new HubException("--start and --stop need a hub's URL", true);
    }
    plugins.defaultTo(services.plugins().shippedDirectory());
    plugins.start(services);
    services.subscriptions().awaitIdle();
    String wanted = services.ingestor().settings().strategy();
    if (services.ingestor().strategies().stream()
        .noneMatch(strategy -> strategy.name().equals(wanted))) {
      terminal.warn("the configured strategy, '" + wanted + "', is not installed");
    }
    return plugins.status(services);
  }
}
