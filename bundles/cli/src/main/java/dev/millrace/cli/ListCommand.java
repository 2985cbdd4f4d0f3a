package dev.millrace.cli;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.cli.output.JsonReport;
import dev.millrace.cli.output.Terminal;
import dev.millrace.cli.output.TextTable;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "list",
    description = "List the recordings of a hub, or of its data directory.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace list",
      "  millrace list millrace-data",
      "  millrace list rerun+http://lab:9876/proxy --json"
    })
final class ListCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "URL|DIR", description = "Default: ${DEFAULT-VALUE}.")
  String source = HubClients.DEFAULT_URL;

  @Mixin HubAccess access = new HubAccess();

  @Option(names = "--json", description = "Report as one JSON object.")
  boolean asJson;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    List<StoreStatus> stores =
        !HubAccess.isUrl(source) && Files.isDirectory(Path.of(source))
            ? inDirectory(services, terminal)
            : inHub(services);
    if (asJson) {
      terminal.println(
          JsonReport.of(Map.of("stores", stores.stream().map(ListCommand::figures).toList())));
    } else {
      print(stores, terminal);
    }
    return 0;
  }

  private List<StoreStatus> inHub(Services services) throws InterruptedException {
    try (HubClient hub = access.connect(source, services)) {
      return hub.stores();
    }
  }

  private List<StoreStatus> inDirectory(Services services, Terminal terminal) {
    access.refuseWithoutHub();
    DamagePolicy warn =
        DamagePolicy.skip(problem -> terminal.warn(String.valueOf(problem.getMessage())));
    try (Shelf directory = services.journals().shelf(Path.of(source), warn)) {
      return new MergedRecordings(
              List.of(directory), ReadingMemory.about(Runtime.getRuntime().maxMemory() / 4))
          .list().stream().map(whole -> StoreStatus.of(whole, null, whole.rows())).toList();
    }
  }

  private static void print(List<StoreStatus> stores, Terminal terminal) throws IOException {
    boolean anyDeleted = stores.stream().anyMatch(store -> !store.deleted().isEmpty());
    int columns = anyDeleted ? 6 : 5;
    TextTable table =
        new TextTable(
            terminal.text(),
            Arrays.copyOf(
                new String[] {"kind", "name", "entities", "rows", "in memory", "deleted up to"},
                columns));
    for (StoreStatus store : stores) {
      StringJoiner deleted = new StringJoiner(", ");
      store.deleted().forEach((timeline, time) -> deleted.add(timeline + " " + time));
      String[] cells = {
        store.kind(),
        store.applicationId() + "/" + store.recordingId(),
        Units.count(store.entities()),
        Units.count(store.rows()),
        Units.bytes(store.memoryBytes()),
        deleted.toString()
      };
      table.row(Arrays.copyOf(cells, columns));
    }
    table.finish();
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
      Map<String, String> deleted) {}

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
        store.deleted());
  }
}
