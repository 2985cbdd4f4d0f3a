package dev.millrace.cli;

import dev.millrace.api.store.StoreId;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.text.Units;
import dev.millrace.query.QueryException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "drop",
    description =
        "Delete recordings, some of their entities, or tables, from a hub's memory and from its journal.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace drop " + HubClients.DEFAULT_URL + " my_robot/run-17 my_robot/run-18",
      "  millrace drop fleet/run-17 --contents '/rig/**'"
    })
final class DropCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "[URL] RECORDING...",
      hideParamSyntax = true,
      description =
          "The hub's URL, by default "
              + HubClients.DEFAULT_URL
              + ", and each recording's id or APPLICATION/ID.")
  List<String> words = List.of();

  @Option(names = "--table", description = "Delete the tables of those names instead.")
  boolean table;

  @Option(
      names = "--contents",
      paramLabel = "FILTER",
      description = "Delete only these entities, such as '/rig/**'.")
  List<String> contents = new ArrayList<>();

  @Mixin TokenOption token = new TokenOption();
  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    if (!contents.isEmpty() && (table || String.join("", contents).isBlank())) {
      throw new QueryException(table ? "--contents goes with no --table" : "--contents is empty");
    }
    List<String> names = HubAccess.names(words, "RECORDING").stream().distinct().toList();
    try (HubClient hub = access.connect(HubAccess.url(words), services)) {
      String secret = token.read(hub);
      for (String name : table || names.size() == 1 ? names : fullNames(names, hub)) {
        if (table) {
          hub.dropTable(name, secret);
        }
        String what =
            table
                ? "table " + name
                : contents.isEmpty()
                    ? hub.drop(name, secret)
                    : Units.count(hub.drop(name, contents, secret).size(), "entity")
                        + " of "
                        + name;
        terminal.println("Dropped " + what + ".");
        terminal.text().flush();
      }
    }
    return 0;
  }

  /** Looks all the names up first, so that a mistake in one of them deletes nothing. */
  private static List<String> fullNames(List<String> names, HubClient hub)
      throws InterruptedException {
    List<StoreId> known =
        hub.stores().stream()
            .map(store -> StoreId.recording(store.applicationId(), store.recordingId()))
            .distinct()
            .toList();
    return names.stream().map(name -> fullName(name, known)).distinct().toList();
  }

  private static String fullName(String name, List<StoreId> known) {
    List<String> found =
        known.stream().filter(store -> store.isNamed(name)).map(StoreId::toString).toList();
    if (found.isEmpty()) {
      throw new QueryException("recording", name, known.stream().map(StoreId::toString).toList());
    } else if (found.size() > 1) {
      throw new QueryException(
          "'" + name + "' could be " + String.join(" or ", found) + "; give APPLICATION/ID");
    }
    return found.get(0);
  }
}
