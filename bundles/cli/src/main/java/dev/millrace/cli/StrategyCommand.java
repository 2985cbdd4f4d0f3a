package dev.millrace.cli;

import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubException;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "strategy",
    description =
        "Switch a running hub to another ingestion strategy, without losing data. This"
            + " needs the role admin.",
    sortOptions = false,
    footer = {"%nExamples:", "  millrace strategy " + HubClients.DEFAULT_URL + " single"})
final class StrategyCommand implements Subcommand {
  @Parameters(
      arity = "1..2",
      paramLabel = "[URL] NAME",
      hideParamSyntax = true,
      description =
          "URL is the hub. Default: "
              + HubClients.DEFAULT_URL
              + ". NAME is one of the strategies that `millrace plugins URL` lists.")
  List<String> words = List.of();

  @Mixin TokenOption token = new TokenOption();
  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    List<String> names = HubAccess.names(words, "NAME");
    if (names.size() > 1) {
      throw new HubException(
          "give one NAME, after a hub's URL such as "
              + HubClients.DEFAULT_URL
              + "; you gave several: "
              + String.join(", ", names),
          true);
    }
    String name = names.get(0);
    try (HubClient hub = access.connect(HubAccess.url(words), services)) {
      hub.setStrategy(name, token.read(hub));
    }
    terminal.println("The strategy is now " + name + ".");
    return 0;
  }
}
