package dev.millrace.cli;

import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Forwarding;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubConsole;
import dev.millrace.internal.hub.HubServer;
import dev.millrace.internal.hub.Plugins;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.journal.JournalSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Starts a hub in this process: it sets each component's configuration, and then starts its
 * bundles. Declarative Services does the rest.
 *
 * @param access the configuration of tokens, trusted addresses and TLS
 * @param forwarding the forwarder's configuration; null for none
 * @param console the console's own configuration; null for no console
 */
record HubStart(
    JournalSettings storage,
    boolean journaled,
    boolean ingestTime,
    List<Path> catalog,
    Map<String, Object> access,
    Map<String, Object> retention,
    @Nullable Map<String, Object> forwarding,
    String bind,
    int port,
    @Nullable Map<String, Object> console) {
  private static final Duration DRAIN_DEADLINE = Duration.ofSeconds(8);

  /** Returns when the ports are open. The hub may still be loading its journal. */
  Hub run(Services services) throws InterruptedException {
    Plugins bundles = services.plugins();
    try {
      startStorage(storage, journaled, ingestTime, catalog, services);
      start(services, "access", Access.CONFIGURATION, access);
      // The port opens when the server starts, and a client must find the protocols there.
      bundles.named(Plugins.PROTOCOL).forEach(name -> bundles.start(Plugins.PROTOCOL + name));
      start(services, "server", HubServer.CONFIGURATION, withNetwork(Map.of("port", port)));
      if (console != null) {
        start(services, "console", HubConsole.CONFIGURATION, withNetwork(console));
      }
      if (forwarding != null) {
        start(services, "forwarder", Forwarding.CONFIGURATION, forwarding);
      }
      services.log().showFailures();
      // Retention comes last, so that a hub that cannot start deletes nothing.
      bundles.configure(Hub.RETENTION, retention);
      return Services.require(services.hub(), Hub.class);
    } catch (MillraceException e) {
      stop(services);
      throw e;
    }
  }

  /** Starts the journal, the tables and the hub itself, but opens no port. */
  static void startStorage(
      JournalSettings storage,
      boolean journaled,
      boolean ingestTime,
      List<Path> catalog,
      Services services) {
    services.plugins().start(LogRelay.SET);
    long memory = storage.memory().limit();
    String directory = storage.directory().toString();
    if (journaled) {
      start(
          services,
          "journal",
          Journal.CONFIGURATION,
          Map.of(
              "directory",
              directory,
              "memory.limit",
              memory,
              "disk.limit",
              storage.diskLimit(),
              "when.full",
              storage.whenFull().name(),
              "segment.size",
              storage.segmentBytes(),
              "forwarded",
              storage.forwarded()));
    }
    start(
        services,
        "tables",
        TableStore.CONFIGURATION,
        Map.of(
            "directory",
            journaled ? storage.directory().resolve(TableStore.FOLDER).toString() : "",
            "memory.limit",
            memory));
    start(
        services,
        "hub",
        Hub.CONFIGURATION,
        Map.of(
            "memory.limit",
            memory,
            "ingest.time",
            ingestTime,
            "catalog",
            catalog.stream().map(Path::toString).toArray(String[]::new),
            "journal.cardinality.minimum",
            journaled ? 1 : 0));
  }

  private Map<String, Object> withNetwork(Map<String, Object> own) {
    Map<String, Object> all = new HashMap<>(Map.of("bind", bind));
    all.putAll(own);
    return all;
  }

  private static void start(
      Services services, String set, String configuration, Map<String, Object> properties) {
    services.plugins().configure(configuration, properties);
    services.plugins().start(set);
    services.flushLog();
    MillraceException failure = services.log().failure();
    if (failure != null) {
      throw failure;
    }
  }

  /**
   * Stops the hub, after storing and syncing what clients are still sending. Returns false if time
   * ran out, so that some data may be lost.
   */
  static boolean stop(Services services) throws InterruptedException {
    long start = System.nanoTime();
    HubServer server = services.server;
    Hub hub = services.hub();
    boolean stored = server == null || server.stop(DRAIN_DEADLINE.multipliedBy(3).dividedBy(4));
    Duration left =
        Collections.max(
            List.of(
                DRAIN_DEADLINE.dividedBy(4), DRAIN_DEADLINE.minusNanos(System.nanoTime() - start)));
    boolean synced = hub == null || hub.stop(left);
    services.flushLog();
    return stored && synced;
  }
}
