package dev.millrace.cli;

import dev.millrace.cli.output.Table;
import dev.millrace.cli.output.Terminal;
import dev.millrace.cli.output.Units;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.Hubs;
import dev.millrace.internal.hub.StoreStatus;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "list",
    description = "List a hub's recordings, in memory and on disk.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace list",
      "  millrace list rerun+http://lab:9876/proxy --json"
    })
final class ListCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "URL", description = "Default: ${DEFAULT-VALUE}.")
  String url = Hubs.DEFAULT_URL;

  @Mixin HubAccess access = new HubAccess();

  @Option(names = "--json", description = "Report as one JSON object.")
  boolean asJson;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    try (HubClient hub = access.connect(url, services)) {
      List<StoreStatus> stores = hub.stores();
      if (asJson) {
        terminal.println(hub.toJson(stores));
        return 0;
      }
      Table table =
          new Table(
              terminal.text(),
              "kind",
              "name",
              "entities",
              "rows in memory",
              "size",
              "rows on disk",
              "horizon");
      for (StoreStatus store : stores) {
        StringJoiner horizon = new StringJoiner(", ");
        store.horizon().forEach((timeline, time) -> horizon.add(timeline + " " + time));
        if (store.lostEntities() > 0) {
          horizon.add(Units.count(store.lostEntities(), "entity") + " gone");
        }
        table.row(
            store.kind(),
            store.applicationId() + "/" + store.recordingId(),
            Units.count(store.entities()),
            Units.count(store.memoryRows()),
            Units.bytes(store.memoryBytes()),
            Units.count(store.diskRows()),
            horizon.toString());
      }
      table.finish();
    }
    return 0;
  }
}
