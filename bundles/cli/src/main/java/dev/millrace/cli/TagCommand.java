package dev.millrace.cli;

import dev.millrace.api.store.StoreId;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.query.Tags;
import dev.millrace.internal.text.Units;
import dev.millrace.query.QueryException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "tag",
    description =
        "Set properties on stored recordings. These are ordinary Rerun properties, so"
            + " exports have them and the viewer shows them.",
    sortOptions = false,
    footer = {
      "%nname=TEXT sets the recording's name. KEY= without a value removes the property.",
      "%nExamples:",
      "  millrace tag fleet/run-17 verdict=crash keep=true",
      "  millrace tag runs/ --property robot.name=r2 --since 7d site=lab"
    })
final class TagCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "[SOURCE] [RECORDING...] KEY=VALUE...",
      hideParamSyntax = true,
      description =
          RunEditor.SOURCE_DESCRIPTION
              + " Each RECORDING is the id or APPLICATION/ID of a recording to tag, and each"
              + " KEY=VALUE is a property to set.")
  List<String> words = List.of();

  @Mixin ChoiceOptions recordings = new ChoiceOptions();
  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    int sources = RunEditor.countSources(words, false);
    Map<Boolean, List<String>> rest =
        words.stream().skip(sources).collect(Collectors.partitioningBy(word -> word.contains("=")));
    List<String> properties = rest.getOrDefault(true, List.of());
    if (properties.isEmpty()) {
      throw new QueryException("give a property as KEY=VALUE, such as verdict=crash");
    }
    Tags.check(properties);
    RecordingChoice choice = recordings.choice(rest.getOrDefault(false, List.of()));
    try (RunEditor editor =
        RunEditor.open(words.subList(0, sources), access, hub -> "", services, terminal)) {
      List<StoreId> chosen =
          editor.choose(choice).stream()
              .map(StoreStatus::id)
              .filter(id -> !id.isBlueprint())
              .toList();
      if (chosen.isEmpty()) {
        throw new QueryException("no recording matches; `millrace list` shows all recordings");
      } else if (choice.equals(RecordingChoice.ALL)
          && (chosen.size() > 1 || StoredRuns.url(words.subList(0, sources)) != null)) {
        throw new QueryException("say which recordings to tag, or '*' for all");
      }
      editor.tag(chosen, properties);
      terminal.println(
          "Tagged "
              + (chosen.size() == 1 ? chosen.get(0) : Units.count(chosen.size(), "recording"))
              + ".");
    }
    return 0;
  }
}
