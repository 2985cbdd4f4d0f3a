package dev.millrace.cli;

import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.Hubs;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "drop",
    description = "Delete a recording, or a table, from a hub's memory and from its journal.",
    sortOptions = false,
    footer = {"%nExamples:", "  millrace drop " + Hubs.DEFAULT_URL + " my_robot/run-17"})
final class DropCommand implements Subcommand {
  @Parameters(
      arity = "1..2",
      paramLabel = "[URL] RECORDING",
      hideParamSyntax = true,
      description =
          "The hub's URL, by default "
              + Hubs.DEFAULT_URL
              + ", and the recording's id or APPLICATION/ID.")
  List<String> words = List.of();

  @Option(names = "--table", description = "Delete the table of that name instead.")
  boolean table;

  @Mixin TokenOption token = new TokenOption();
  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    String recording = words.get(words.size() - 1);
    try (HubClient hub = access.connect(HubAccess.urlBefore(words, "RECORDING"), services)) {
      if (table) {
        hub.dropTable(recording, token.read(hub));
      }
      terminal.println(
          "Dropped " + (table ? "table " + recording : hub.drop(recording, token.read(hub))) + ".");
    }
    return 0;
  }
}
