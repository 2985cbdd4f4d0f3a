package dev.millrace.cli;

import dev.millrace.cli.output.Json;
import dev.millrace.cli.output.Terminal;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plugins",
    description = "List the strategies and subscribers, and their states.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace plugins",
      "  millrace plugins --plugins my-plugins --json"
    })
final class PluginsCommand implements Subcommand {
  @Mixin PluginOption plugins = new PluginOption();

  @Option(names = "--json", description = "Report as one JSON object.")
  boolean asJson;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    plugins.start(services, terminal);
    services.subscriptions().awaitIdle();
    String wanted = services.ingestor().settings().strategy();
    if (services.ingestor().strategies().stream()
        .noneMatch(strategy -> strategy.name().equals(wanted))) {
      terminal.warn("the configured strategy, '" + wanted + "', is not installed");
    }
    PluginList list = new PluginList(services, plugins.problems());
    if (asJson) {
      terminal.println(new Json().object(list::writeFields));
    } else {
      list.print(terminal.text());
    }
    return 0;
  }
}
