package dev.millrace.hub;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.PluginStatus;
import dev.millrace.internal.hub.Plugins;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.journal.Backup;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.internal.query.Chooser;
import dev.millrace.internal.query.Tags;
import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Lists and changes what a hub holds and runs. */
@Component
public final class Administration implements HubAdmin {
  private final RunningHub hub;
  private final Recordings recordings;

  /** Dynamic, so that the hub's clients stay connected while its bundle is updated. */
  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  volatile @Nullable Plugins host;

  @Activate
  public Administration(@Reference RunningHub hub, @Reference Recordings recordings) {
    this.hub = hub;
    this.recordings = recordings;
  }

  private Plugins host() {
    return Optional.ofNullable(host)
        .orElseThrow(() -> new HubException("the bundle dev.millrace.plugins is stopped", false));
  }

  private Map<StoreId, Long> diskRows() {
    return hub.journal == null
        ? Map.of()
        : hub.journal.stores().stream()
            .collect(Collectors.toMap(StoreSummary::id, StoreSummary::rows));
  }

  @Override
  public List<StoreStatus> stores() throws InterruptedException {
    return describe(recordings.list());
  }

  @Override
  public StoreStatus status(Reading recording) throws InterruptedException {
    return describe(List.of(recording.summary())).get(0);
  }

  @Override
  public List<StoreStatus> stores(RecordingChoice choice) throws InterruptedException {
    return describe(Chooser.list(choice, recordings));
  }

  @Override
  public void tag(List<String> names, List<String> properties) throws InterruptedException {
    List<Message> messages = new ArrayList<>();
    Set<String> wanted = Set.copyOf(names);
    List<StoreId> stores =
        recordings.ids().stream()
            .filter(id -> !id.isBlueprint() && wanted.contains(id.toString()))
            .toList();
    if (stores.size() < wanted.size()) {
      throw new QueryException("some of these recordings no longer exist, so none is tagged");
    }
    for (StoreId store : stores) {
      try (Reading recording = recordings.open(store, DamagePolicy.skip(problem -> {}))) {
        messages.addAll(recording == null ? List.of() : Tags.messages(recording, properties));
      }
    }
    Iterator<Message> rest = messages.iterator();
    hub.ingest(
        most -> rest.hasNext() ? MessageBatch.of(List.of(rest.next())) : null, DamagePolicy.STOP);
  }

  private List<StoreStatus> describe(List<RecordingSummary> summaries) throws InterruptedException {
    Snapshot snapshot = hub.engine.await().store().snapshot();
    Map<StoreId, Long> onDisk = diskRows();
    return summaries.stream()
        .map(
            whole ->
                StoreStatus.of(
                    whole,
                    snapshot.store(whole.id()),
                    onDisk.getOrDefault(whole.id(), 0L),
                    hub.openStores.isLive(whole.id())))
        .toList();
  }

  @Override
  public PluginStatus plugins() throws InterruptedException {
    Engine engine = hub.engine.await();
    return PluginStatus.of(engine.ingestor, engine.subscriptions, host());
  }

  @Override
  public void setStrategy(String name) throws InterruptedException {
    Ingestor ingestor = hub.engine.await().ingestor;
    List<String> known =
        ingestor.strategies().stream().map(StrategyStatus::name).distinct().toList();
    if (!known.contains(name)) {
      throw new QueryException("strategy", name, known);
    }
    ingestor.configure(ingestor.settings().withStrategy(name));
  }

  @Override
  public void setSubscriber(String name, boolean running) throws InterruptedException {
    PluginStatus status = plugins();
    List<String> known =
        Stream.concat(
                status.subscribers().stream().map(SubscriberStatus::name),
                status.unstarted().stream())
            .sorted()
            .toList();
    if (!known.contains(name)) {
      throw new QueryException("subscriber", name, known);
    } else if (running
        && status.subscribers().stream()
            .anyMatch(one -> one.name().equals(name) && one.failure() != null)) {
      host().restartSubscriber(name);
    } else if (!status.unstarted().contains(name)) {
      hub.engine.await().subscriptions.setPaused(name, !running);
    } else if (running) {
      host().start(Plugins.SUBSCRIBER + name);
    }
  }

  private List<StoreId> named(String name, List<StoreId> known) {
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
    if (named.stream().anyMatch(hub.folders::has)) {
      throw new QueryException(
          "'"
              + name
              + "' lies in a folder that the hub only reads; `millrace drop FOLDER "
              + name
              + "` changes the files themselves");
    }
    return named;
  }

  @Override
  public Map<String, Integer> drop(List<String> names, List<String> contents)
      throws InterruptedException {
    Engine engine = hub.engine.await();
    EntityFilter filter = EntityFilter.parse(contents);
    Map<StoreId, Set<EntityPath>> unwanted = new LinkedHashMap<>();
    for (List<StoreId> named : namedEach(names)) {
      StoreId store = Collections.min(named, Comparator.comparing(StoreId::isBlueprint));
      try (Reading recording = recordings.open(store, DamagePolicy.skip(problem -> {}))) {
        if (recording != null) {
          unwanted.put(
              store,
              recording.entities().stream().filter(filter::matches).collect(Collectors.toSet()));
        }
      }
    }
    unwanted.values().removeIf(Set::isEmpty);
    if (unwanted.isEmpty()) {
      throw Chooser.noEntityIn(names);
    }
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (Map.Entry<StoreId, Set<EntityPath>> some : unwanted.entrySet()) {
      engine.ingestor.drop(some.getKey(), some.getValue());
      counts.put(some.getKey().toString(), some.getValue().size());
    }
    awaitDisk("the entities have");
    return counts;
  }

  /** The stores that each name means. It fails if any name is unknown or ambiguous. */
  private List<List<StoreId>> namedEach(List<String> names) {
    List<StoreId> known = recordings.ids();
    Map<String, List<StoreId>> byFullName =
        known.stream().collect(Collectors.groupingBy(StoreId::toString));
    return names.stream().map(name -> named(name, byFullName.getOrDefault(name, known))).toList();
  }

  @Override
  public String drop(String name) throws InterruptedException {
    return dropAll(List.of(name)).get(0);
  }

  @Override
  public List<String> dropAll(List<String> names) throws InterruptedException {
    List<StoreId> stores = namedEach(names).stream().flatMap(List::stream).toList();
    for (StoreId store : stores) {
      hub.drop(store);
    }
    awaitDisk(names.size() == 1 ? "'" + names.get(0) + "' has" : "the recordings have");
    return stores.stream().map(StoreId::toString).distinct().toList();
  }

  private void awaitDisk(String what) throws InterruptedException {
    Journal journal = hub.journal;
    if (journal != null && !journal.awaitDrops()) {
      throw new HubException(
          what
              + " left memory, but the journal's manifest cannot be written to disk, so a restart would undo the drop; the hub keeps trying",
          false);
    }
  }

  @Override
  public Backup backup() throws InterruptedException {
    hub.engine.await();
    if (hub.journal == null) {
      throw new HubException(
          "this hub has no journal to back up; `millrace export` saves what it has in memory",
          true);
    }
    return hub.journal.backup();
  }
}
