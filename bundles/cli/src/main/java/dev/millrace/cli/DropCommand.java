package dev.millrace.cli;

import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.Hubs;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "drop",
    description = "Delete a recording from a hub's memory and from its journal.",
    sortOptions = false,
    footer = {"%nExamples:", "  millrace drop " + Hubs.DEFAULT_URL + " my_robot/run-17"})
final class DropCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "URL", description = HubAccess.URL_DESCRIPTION)
  String url = "";

  @Parameters(index = "1", paramLabel = "RECORDING", description = "Its id, or APPLICATION/ID.")
  String recording = "";

  @Option(names = "--table", description = "Delete the table of that name instead.")
  boolean table;

  @Mixin TokenOption token = new TokenOption();
  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    try (HubClient hub = access.connect(url, services)) {
      if (table) {
        hub.dropTable(recording, token.read(hub));
      }
      terminal.println(
          "Dropped " + (table ? "table " + recording : hub.drop(recording, token.read(hub))) + ".");
    }
    return 0;
  }
}
