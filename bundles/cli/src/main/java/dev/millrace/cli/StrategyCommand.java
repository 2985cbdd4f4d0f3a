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
    description = "Switch a hub to another ingestion strategy, while data flows.",
    sortOptions = false,
    footer = {"%nExamples:", "  millrace strategy " + HubClients.DEFAULT_URL + " single"})
final class StrategyCommand implements Subcommand {
  @Parameters(
      arity = "1..2",
      paramLabel = "[URL] NAME",
      hideParamSyntax = true,
      description =
          "The hub's URL, by default "
              + HubClients.DEFAULT_URL
              + ", and a strategy that `millrace plugins URL` lists.")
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
              + "; these are several: "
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
