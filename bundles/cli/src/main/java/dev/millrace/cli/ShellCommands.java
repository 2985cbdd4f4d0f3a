package dev.millrace.cli;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.store.StoreView;
import dev.millrace.cells.TextTable;
import dev.millrace.cli.output.StateTables;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.text.Units;
import dev.millrace.query.QueryException;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.felix.service.command.Descriptor;

/** Millrace's commands in the shell. Gogo calls them by name, and prints what they return. */
public final class ShellCommands {
  static final List<String> NAMES =
      List.of(
          "load",
          "recordings",
          "drop",
          "plugins",
          "strategy",
          "workers",
          "queue",
          "subscribe",
          "pause",
          "show");

  private final Services services;
  private final Loader loader;
  private final Terminal terminal;

  ShellCommands(Services services, Loader loader, Terminal terminal) {
    this.services = services;
    this.loader = loader;
    this.terminal = terminal;
  }

  @Descriptor("ingest a file; end the line with & to do so in the background")
  public String load(String file) throws IOException, InterruptedException {
    IngestStats stats = loader.ingest(Path.of(file), services, terminal);
    return file
        + ": "
        + Units.count(stats.messages(), "message")
        + ", "
        + Units.count(stats.rows(), "new row");
  }

  @Descriptor("list the recordings")
  public String recordings() throws IOException, InterruptedException {
    StringWriter out = new StringWriter();
    TextTable table = new TextTable(out, "kind", "name", "entities", "size");
    HubAdmin hub = services.admin;
    if (hub != null) {
      for (StoreStatus store : hub.stores()) {
        table.row(
            store.kind(),
            store.applicationId() + "/" + store.recordingId(),
            Units.count(store.entities()),
            Units.bytes(store.memoryBytes()));
      }
    } else {
      for (StoreView store : services.store().snapshot().stores()) {
        table.row(
            store.id().kind().toString(),
            store.id().toString(),
            Units.count(store.entities().size()),
            Units.bytes(store.bytes()));
      }
    }
    table.finish();
    return out.toString();
  }

  @Descriptor("delete a recording from memory, and in a hub from the journal too")
  public void drop(String recording) throws InterruptedException {
    HubAdmin hub = services.admin;
    if (hub != null) {
      hub.drop(recording);
    } else {
      services
          .ingestor()
          .drop(
              Requests.pick(
                  services.store().snapshot().stores().stream().map(StoreView::id).toList(),
                  recording));
    }
  }

  @Descriptor("list the strategies and subscribers")
  public String plugins() throws IOException {
    StringWriter out = new StringWriter();
    new PluginList(loader.plugins.status(services)).print(out);
    return out.toString();
  }

  @Descriptor("switch to another strategy")
  public void strategy(String name) {
    PluginOption.requireStrategy(name, services);
    services.ingestor().configure(services.ingestor().settings().withStrategy(name));
  }

  @Descriptor("set the number of workers")
  public void workers(int count) {
    services.ingestor().configure(services.ingestor().settings().withWorkers(count));
  }

  @Descriptor("set the queue's capacity in messages")
  public void queue(int messages) {
    services.ingestor().configure(services.ingestor().settings().withQueueMessages(messages));
  }

  @Descriptor("start or resume a subscriber; the name all stands for every subscriber")
  public void subscribe(String name) {
    PluginOption.startSubscribers(List.of(name), services)
        .forEach(started -> services.subscriptions().setPaused(started, false));
  }

  @Descriptor("stop delivering events to a subscriber")
  public void pause(String name) {
    services.subscriptions().setPaused(name, true);
  }

  @Descriptor("print a subscriber's table: show NAME [KEY=VALUE...]")
  public String show(String name, String... settings) throws IOException, InterruptedException {
    Map<String, String> options = tableOptions(List.of(settings));
    PluginOption.startSubscribers(List.of(name), services);
    StringWriter out = new StringWriter();
    StateTables.print(services.subscriptions().table(name, options), out);
    return out.toString();
  }

  /** Reads the options of a subscriber's table, each KEY=VALUE. */
  static Map<String, String> tableOptions(List<String> settings) {
    Map<String, String> options = new HashMap<>();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      if (parts.length < 2) {
        throw new QueryException("'" + setting + "' is not KEY=VALUE");
      } else if (options.put(parts[0], parts[1]) != null) {
        throw new QueryException("the table's option '" + parts[0] + "' is given twice");
      }
    }
    return options;
  }
}
