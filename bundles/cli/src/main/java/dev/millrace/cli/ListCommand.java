package dev.millrace.cli;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.cells.TextTable;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.cli.output.JsonReport;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.inputs.LocalRuns;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "list",
    description = "List recordings, newest first, with their names, times and sizes.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace list",
      "  millrace list --property robot.name=r2 --since 7d",
      "  millrace list runs/",
      "  millrace list rerun+http://lab:9876/proxy --json"
    })
final class ListCommand implements Subcommand {
  @Parameters(paramLabel = "SOURCE", description = StoredRuns.DESCRIPTION)
  List<String> sources = List.of();

  @Mixin ChoiceOptions recordings = new ChoiceOptions();

  @Mixin HubAccess access = new HubAccess();

  @Option(names = "--json", description = "Print the report as one JSON object instead of text.")
  boolean asJson;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    List<StoreStatus> stores = list(services, terminal);
    if (asJson) {
      terminal.println(
          JsonReport.of(Map.of("stores", stores.stream().map(ListCommand::figures).toList())));
    } else {
      print(stores, terminal);
    }
    return 0;
  }

  private List<StoreStatus> list(Services services, Terminal terminal)
      throws IOException, InterruptedException {
    String url = StoredRuns.url(sources);
    if (url != null) {
      try (HubClient hub = access.connect(url, services)) {
        return hub.stores(recordings.choice());
      }
    }
    access.refuseWithoutHub();
    DamagePolicy warn =
        DamagePolicy.skip(problem -> terminal.warn(String.valueOf(problem.getMessage())));
    try (StoredRuns stored = new StoredRuns(StoredRuns.paths(sources), warn, services, terminal)) {
      return LocalRuns.describe(recordings.choice(), stored.recordings);
    }
  }

  static void print(List<StoreStatus> stores, Terminal terminal) throws IOException {
    int columns = stores.stream().anyMatch(store -> !store.deleted().isEmpty()) ? 9 : 8;
    TextTable table =
        new TextTable(
            terminal.text(),
            Arrays.copyOf(
                new String[] {
                  "kind", "id", "name", "start", "duration", "rows", "size", "live", "deleted up to"
                },
                columns));
    for (StoreStatus store : stores) {
      StringJoiner deleted = new StringJoiner(", ");
      store.deleted().forEach((timeline, time) -> deleted.add(timeline + " " + time));
      String[] cells = {
        store.kind(),
        store.id().toString(),
        Objects.requireNonNullElse(store.name(), ""),
        store.startTime() == null
            ? ""
            : Instant.ofEpochSecond(Math.floorDiv(store.startTime(), 1_000_000_000)).toString(),
        length(store.duration()),
        Units.count(store.rows()),
        Units.bytes(store.sizeBytes()),
        store.live() ? "live" : "",
        deleted.toString()
      };
      table.row(Arrays.copyOf(cells, columns));
    }
    table.finish();
  }

  private static @Nullable String text(@Nullable Long time) {
    return time == null ? null : TimeText.format(TimeType.TIMESTAMP, time);
  }

  private static String length(@Nullable Duration time) {
    return time == null
        ? ""
        : time.toMinutes() == 0
            ? Units.decimal((double) time.toMillis() / 1000, 1) + "s"
            : (time.toHours() == 0 ? "" : time.toHours() + "h")
                + time.toMinutesPart()
                + "m"
                + time.toSecondsPart()
                + "s";
  }

  /** What --json reports of each store. */
  record Store(
      String kind,
      String applicationId,
      String recordingId,
      long entities,
      long rows,
      long memoryRows,
      long storeBytes,
      long diskRows,
      List<OfTimeline> timelines,
      Map<String, String> horizon,
      long lostEntities,
      Map<String, String> deleted,
      long sizeBytes,
      @Nullable String name,
      @Nullable String startTime,
      @Nullable String endTime,
      boolean live,
      Map<String, Object> properties) {}

  record OfTimeline(String name, String type) {}

  private static Store figures(StoreStatus store) {
    return new Store(
        store.kind(),
        store.applicationId(),
        store.recordingId(),
        store.entities(),
        store.rows(),
        store.memoryRows(),
        store.memoryBytes(),
        store.diskRows(),
        JsonReport.each(store.timelines(), OfTimeline::new),
        store.horizon(),
        store.lostEntities(),
        store.deleted(),
        store.sizeBytes(),
        store.name(),
        text(store.startTime()),
        text(store.endTime()),
        store.live(),
        store.properties());
  }
}
