package dev.millrace.cli;

import dev.millrace.api.store.StoreId;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.text.Units;
import dev.millrace.query.QueryException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "drop",
    description =
        "Delete recordings, some of their entities, or tables, from memory and from disk."
            + " On a hub, this needs the role admin.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace drop " + HubClients.DEFAULT_URL + " my_robot/run-17 my_robot/run-18",
      "  millrace drop --until 90d --property keep=false --yes",
      "  millrace drop fleet/run-17 --contents '/rig/**'"
    })
final class DropCommand implements Subcommand {
  @Parameters(
      paramLabel = "[SOURCE] [RECORDING...]",
      hideParamSyntax = true,
      description =
          RunEditor.SOURCE_DESCRIPTION
              + " Each RECORDING is the id or APPLICATION/ID of a recording to delete.")
  List<String> words = List.of();

  @Mixin ChoiceOptions recordings = new ChoiceOptions();

  @Option(
      names = "--yes",
      description =
          "Delete the recordings that a pattern with *, --property, --since or --until"
              + " chooses. Without --yes, the command only lists them, and exits with 2.")
  boolean yes;

  @Option(
      names = "--table",
      description =
          "Delete tables that a hub keeps, instead of recordings. Give the tables' names in"
              + " place of RECORDING.")
  boolean table;

  @Option(
      names = "--contents",
      paramLabel = "FILTER",
      description =
          "Delete only the entities that this filter matches, such as '/rig/**', and keep"
              + " the rest of each recording. The filter is written as for `millrace query`. The"
              + " option may be repeated.")
  List<String> contents = new ArrayList<>();

  @Mixin TokenOption token = new TokenOption();
  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    if (!contents.isEmpty() && (table || String.join("", contents).isBlank())) {
      throw new QueryException(
          table ? "--contents cannot be used with --table" : "--contents is empty");
    }

    if (table) {
      dropTables(services, terminal);
      return 0;
    }
    int sources = RunEditor.countSources(words, recordings.choice().equals(RecordingChoice.ALL));
    RecordingChoice choice = recordings.choice(words.subList(sources, words.size()));
    if (choice.equals(RecordingChoice.ALL)) {
      throw new QueryException("give RECORDING, or options that choose recordings");
    }
    try (RunEditor editor =
        RunEditor.open(words.subList(0, sources), access, token::read, services, terminal)) {
      List<StoreStatus> chosen = editor.choose(choice);
      if (chosen.isEmpty()) {
        terminal.println("No recording matches, so nothing was dropped.");
      } else if (!yes && !choice.isExact(chosen.stream().map(StoreStatus::id).toList())) {
        ListCommand.print(chosen, terminal);
        throw new QueryException(
            "nothing was dropped; --yes drops "
                + (contents.isEmpty() ? "" : "the entities of ")
                + (chosen.size() == 1
                    ? "this recording"
                    : "these " + Units.count(chosen.size(), "recording")));
      }
      Set<String> done = new HashSet<>();
      drop(
          inOrderOf(choice, chosen).stream().filter(id -> done.add(id.toString())).toList(),
          editor,
          terminal);
    }
    return 0;
  }

  /**
   * Recordings that were named exactly come first, in the order of their names. An id may come
   * twice.
   */
  private static List<StoreId> inOrderOf(RecordingChoice choice, List<StoreStatus> chosen) {
    List<StoreId> ids = chosen.stream().map(StoreStatus::id).toList();
    return Stream.concat(
            choice.names().stream().flatMap(name -> ids.stream().filter(id -> id.isNamed(name))),
            ids.stream())
        .toList();
  }

  private void drop(List<StoreId> ids, RunEditor editor, Terminal terminal)
      throws IOException, InterruptedException {
    if (ids.isEmpty()) {
      return;
    } else if (contents.isEmpty()) {
      editor.drop(ids, id -> report(id.toString(), terminal));
      return;
    }
    Map<String, Integer> counts = editor.drop(ids, contents);
    for (StoreId id : ids) {
      report(Units.count(counts.getOrDefault(id.toString(), 0), "entity") + " of " + id, terminal);
    }
  }

  private static void report(String dropped, Terminal terminal) throws IOException {
    terminal.println("Dropped " + dropped + ".");
    terminal.text().flush();
  }

  private void dropTables(Services services, Terminal terminal)
      throws IOException, InterruptedException {
    if (words.isEmpty() || !recordings.choice().equals(RecordingChoice.ALL)) {
      throw new QueryException(
          "--table needs the names of tables, and cannot be used with --recording, --property, --since or --until");
    }
    try (HubClient hub = access.connect(HubAccess.url(words), services)) {
      String secret = token.read(hub);
      for (String name : HubAccess.names(words, "TABLE").stream().distinct().toList()) {
        hub.dropTable(name, secret);
        terminal.println("Dropped table " + name + ".");
        terminal.text().flush();
      }
    }
  }
}
