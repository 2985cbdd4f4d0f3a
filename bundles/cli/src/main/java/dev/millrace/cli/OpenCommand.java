package dev.millrace.cli;

import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.EntryIds;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.query.TimeReader;
import dev.millrace.query.DataframeQuery;
import dev.millrace.query.QueryException;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "open",
    description =
        "Print the link that opens a hub's recording in Rerun's viewer, and start the"
            + " viewer if it is installed.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace open fleet/run-17",
      "  millrace open fleet/run-17 --at 2025-06-01T12:00:05",
      "  millrace open rerun+http://lab:9876/proxy run-17 --index frame --at 900 --no-viewer"
    })
final class OpenCommand implements Subcommand {
  @Parameters(
      arity = "1..2",
      paramLabel = "[URL] RECORDING",
      hideParamSyntax = true,
      description =
          "URL is the hub. Default: "
              + HubClients.DEFAULT_URL
              + ". RECORDING is the id or APPLICATION/ID of the recording to open.")
  List<String> words = List.of();

  @Option(
      names = "--at",
      paramLabel = "T",
      description =
          "Put the viewer's time cursor at this time, such as 900, 1.5s or"
              + " 2025-06-01T12:00:05.")
  @Nullable String at;

  @Option(
      names = "--index",
      paramLabel = "TIMELINE",
      description =
          "The timeline on which --at is a time. Default: a sequence timeline for a whole"
              + " number, a timestamp timeline for a date, and otherwise a duration timeline."
              + " Your own timelines are preferred to log_time, log_tick and ingest_time.")
  @Nullable String index;

  @Option(names = "--no-viewer", description = "Only print the link, and do not start the viewer.")
  boolean noViewer;

  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    List<String> names = HubAccess.names(words, "RECORDING");
    if (names.size() > 1 || (index != null && at == null)) {
      throw new QueryException(
          names.size() > 1
              ? "give one recording"
              : "--index names the timeline of --at, so it needs --at");
    }
    String link;
    try (HubClient hub = access.connect(HubAccess.url(words), services)) {
      List<StoreStatus> found =
          hub.stores(RecordingChoice.named(names.get(0))).stream()
              .filter(store -> !store.id().isBlueprint())
              .toList();
      StoreId id = Requests.pick(found.stream().map(StoreStatus::id).toList(), null);
      link =
          EntryIds.link(HubAccess.url(words), id)
              + (at == null ? "" : "#when=" + when(found.get(0), at));
    }
    terminal.println(link);
    terminal.text().flush();
    if (!noViewer) {
      startViewer(link, terminal);
    }
    return 0;
  }

  private String when(StoreStatus recording, String time) {
    List<Timeline> timelines =
        recording.timelines().entrySet().stream()
            .map(
                entry ->
                    new Timeline(
                        entry.getKey(),
                        TimeType.valueOf(entry.getValue().toUpperCase(Locale.ROOT))))
            .toList();
    TimeType wanted =
        time.matches("\\d{4}-.*")
            ? TimeType.TIMESTAMP
            : time.matches("-?\\d+") ? TimeType.SEQUENCE : TimeType.DURATION;
    // A timeline of the user's own is likelier to be meant than those that Rerun adds.
    Timeline timeline =
        index != null
            ? DataframeQuery.timeline(timelines, index)
            : timelines.stream()
                .filter(one -> one.type() == wanted)
                .min(
                    Comparator.comparing(
                        one -> one.isIngestTime() || one.name().startsWith("log_")))
                .orElseThrow(
                    () ->
                        new QueryException(
                            "the time of --at suits a "
                                + wanted
                                + " timeline, and the recording has none, so name a timeline with --index; "
                                + QueryException.describe(
                                    "timeline", timelines.stream().map(Timeline::name).toList())));
    return timeline.name()
        + "@"
        + TimeText.format(timeline.type(), new TimeReader(timeline, null).time(time));
  }

  /** The hub may be using Rerun's default port, so the viewer is told to take a free one. */
  private static void startViewer(String link, Terminal terminal) {
    try {
      ProcessBuilder viewer =
          new ProcessBuilder("rerun", "--bind", "127.0.0.1", "--port", "auto", link);
      Optional.ofNullable(System.getenv(Access.VARIABLE))
          .filter(token -> token.contains("."))
          .ifPresent(token -> viewer.environment().putIfAbsent("REDAP_TOKEN", token));
      viewer
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .redirectError(ProcessBuilder.Redirect.DISCARD)
          .start();
    } catch (IOException notInstalled) {
      terminal.note("Rerun's viewer is not on the PATH; `pip install rerun-sdk` installs it");
    }
  }
}
