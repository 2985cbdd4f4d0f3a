package dev.millrace.cli;

import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.Hubs;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "strategy",
    description = "Switch a hub to another ingestion strategy, while data flows.",
    sortOptions = false,
    footer = {"%nExamples:", "  millrace strategy " + Hubs.DEFAULT_URL + " single"})
final class StrategyCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "URL", description = HubAccess.URL_DESCRIPTION)
  String url = "";

  @Parameters(
      index = "1",
      paramLabel = "NAME",
      description = "One that `millrace plugins URL` lists.")
  String name = "";

  @Mixin TokenOption token = new TokenOption();
  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    try (HubClient hub = access.connect(url, services)) {
      hub.setStrategy(name, token.read(hub));
    }
    terminal.println("The strategy is now " + name + ".");
    return 0;
  }
}
