package dev.millrace.hub;

import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.internal.hub.PluginHost;
import dev.millrace.internal.hub.PluginStatus;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.query.QueryException;
import io.grpc.Status;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Lists and changes what a hub holds and runs. */
final class Administration {
  private final HubContext hub;
  private final PluginHost plugins;

  Administration(HubContext hub, PluginHost plugins) {
    this.hub = hub;
    this.plugins = plugins;
  }

  private static Map<StoreId, Long> diskRows(HubContext hub) {
    Journal journal = hub.journal();
    Map<StoreId, Long> rows = new LinkedHashMap<>();
    (journal == null ? List.<StoreSummary>of() : journal.stores())
        .forEach(store -> rows.put(store.id(), store.rows()));
    return rows;
  }

  static List<StoreStatus> stores(HubContext hub) throws InterruptedException {
    return describe(hub, hub.recordings().list());
  }

  static List<StoreStatus> describe(HubContext hub, List<RecordingSummary> recordings)
      throws InterruptedException {
    Snapshot snapshot = hub.gate().await().store().snapshot();
    Map<StoreId, Long> onDisk = diskRows(hub);
    return recordings.stream()
        .map(
            whole ->
                StoreStatus.of(
                    whole, snapshot.store(whole.id()), onDisk.getOrDefault(whole.id(), 0L)))
        .toList();
  }

  PluginStatus plugins() throws InterruptedException {
    Engine engine = hub.gate().await();
    return PluginStatus.of(engine.ingestor(), engine.subscriptions(), plugins);
  }

  String setStrategy(String name) throws InterruptedException {
    Ingestor ingestor = hub.gate().await().ingestor();
    List<String> known =
        ingestor.strategies().stream().map(StrategyStatus::name).distinct().toList();
    if (!known.contains(name)) {
      throw new QueryException("strategy", name, known);
    }
    ingestor.configure(ingestor.settings().withStrategy(name));
    return name;
  }

  String setSubscriber(String name, boolean running) throws InterruptedException {
    PluginStatus status = plugins();
    List<String> known =
        Stream.concat(
                status.subscribers().stream().map(SubscriberStatus::name),
                status.unstarted().stream())
            .sorted()
            .toList();
    if (!known.contains(name)) {
      throw new QueryException("subscriber", name, known);
    } else if (!status.unstarted().contains(name)) {
      hub.gate().await().subscriptions().setPaused(name, !running);
    } else if (running) {
      plugins.startSubscriber(name);
    }
    return name;
  }

  /**
   * Returns when the recording will not come back after a crash. Its bytes leave the disk soon
   * after.
   */
  String drop(String name) throws InterruptedException {
    Engine engine = hub.gate().await();
    List<StoreId> known = hub.recordings().ids();
    List<StoreId> named = known.stream().filter(store -> store.isNamed(name)).toList();
    if (named.isEmpty()) {
      throw new QueryException(
          "recording",
          name,
          known.stream().filter(store -> !store.isBlueprint()).map(StoreId::toString).toList());
    } else if (named.stream().map(StoreId::toString).distinct().count() > 1) {
      throw new QueryException(
          "several have the id '"
              + name
              + "', so give APPLICATION/ID; "
              + QueryException.describe(
                  "recording", named.stream().map(StoreId::toString).toList()));
    }
    Map<StoreId, Long> onDisk = diskRows(hub);
    for (StoreId store : named) {
      hub.dropping(store);
      engine.ingestor().drop(store);
      hub.log()
          .warn(
              String.format(
                  Locale.ROOT,
                  "dropped %s %s on request, with its %,d rows on disk",
                  store.kind(),
                  store,
                  onDisk.getOrDefault(store, 0L)));
    }
    Journal journal = hub.journal();
    if (journal != null && !journal.awaitDrops()) {
      throw Status.UNAVAILABLE
          .withDescription(
              "'"
                  + name
                  + "' has left memory, but the disk takes no change of the manifest, so it would be back after a restart; the hub keeps trying")
          .asRuntimeException();
    }
    return named.get(0).toString();
  }

  String dropTable(String name) {
    if (!hub.tables().drop(name)) {
      throw new QueryException(
          "table", name, hub.tables().tables().stream().map(TableStore.Entry::name).toList());
    }
    return name;
  }
}
