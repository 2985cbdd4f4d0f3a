package dev.millrace.hub;

import dev.millrace.api.read.Recordings;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.HubFullException;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.query.CatalogTable;
import dev.millrace.query.QueryException;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * Offers all tables of a hub: its kept tables, its subscribers' tables, and "catalog", which lists
 * those and the recordings.
 */
@Component
public final class TableCatalog implements HubTables {
  private static final String NAME = CatalogTable.NAME;
  private static final long POLL_MILLIS = 100;

  private final RunningHub hub;
  private final HubAdmin admin;
  private final Recordings recordings;

  /** Dynamic, so that the hub's clients stay connected while its bundle is updated. */
  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  volatile @Nullable TableStore store;

  @Activate
  public TableCatalog(
      @Reference RunningHub hub, @Reference HubAdmin admin, @Reference Recordings recordings) {
    this.hub = hub;
    this.admin = admin;
    this.recordings = recordings;
  }

  private TableStore store() {
    return Optional.ofNullable(store)
        .orElseThrow(() -> new HubException("the bundle dev.millrace.tables is stopped", false));
  }

  @Override
  public Map<String, Table> kept() {
    return Optional.ofNullable(store).map(TableStore::tables).orElse(List.of()).stream()
        .collect(
            Collectors.toMap(
                TableStore.Entry::name,
                TableStore.Entry::table,
                (first, second) -> second,
                TreeMap::new));
  }

  private List<String> subscribers() throws InterruptedException {
    return hub.engine.await().subscriptions.subscribers().stream()
        .map(SubscriberStatus::name)
        .toList();
  }

  @Override
  public Table keep(String name, TableReader rows) throws InterruptedException {
    return keep(name, () -> store().put(name, rows)).table();
  }

  @Override
  public void keepCopy(String name, TableReader rows, long time) throws InterruptedException {
    keep(name, () -> store().putCopy(name, rows, time));
  }

  private TableStore.Entry keep(String name, Supplier<TableStore.Entry> put)
      throws InterruptedException {
    if (name.equals(NAME) || subscribers().contains(name)) {
      throw new QueryException("the name '" + name + "' is taken by one of the hub's own tables");
    }
    try {
      return put.get();
    } catch (LimitExceededException e) {
      throw new HubFullException(
          "table '"
              + name
              + "': "
              + e.getMessage()
              + "; tables may take an eighth of ‹memory-limit›, so drop one that you no longer need");
    }
  }

  @Override
  public Table table(String name, Map<String, String> options) throws InterruptedException {
    Optional<TableStore.Entry> kept =
        store().tables().stream().filter(entry -> entry.name().equals(name)).findAny();
    if (kept.isPresent()) {
      return kept.get().table();
    } else if (name.equals(NAME)) {
      return describe();
    } else if (subscribers().contains(name)) {
      Engine engine = hub.engine.await();
      return PartialRows.mark(
          engine.subscriptions.table(name, options), recordings.ids(), engine.store().snapshot());
    }
    throw new QueryException("table", name, names());
  }

  @Override
  public List<String> names() throws InterruptedException {
    return Stream.of(
            Stream.of(NAME),
            store().tables().stream().map(TableStore.Entry::name),
            subscribers().stream())
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  private Table describe() throws InterruptedException {

    CatalogTable rows = new CatalogTable(admin.stores(RecordingChoice.ALL));
    for (TableStore.Entry entry : store().tables()) {
      rows.add(
          "table",
          entry.name(),
          entry.table().rowCount(),
          entry.bytes(),
          hub.journal == null ? 0 : entry.table().rowCount());
    }
    subscribers().forEach(name -> rows.add("subscriber", name, null, null, null));
    return rows.build();
  }

  @Override
  public void drop(String name) {
    if (!store().drop(name)) {
      throw new QueryException(
          "table", name, store().tables().stream().map(TableStore.Entry::name).toList());
    }
  }

  @Override
  public Feed follow() {
    // The references are weak, so that a viewer does not keep a dropped table in memory.
    Map<String, WeakReference<Table>> sent = new HashMap<>();
    return () -> {
      sent.values().removeIf(table -> table.refersTo(null));
      for (TableStore.Entry entry :
          Optional.ofNullable(store).map(TableStore::tables).orElse(List.of())) {
        WeakReference<Table> known = sent.put(entry.name(), new WeakReference<>(entry.table()));
        if (known == null || !known.refersTo(entry.table())) {
          return entry;
        }
      }
      Thread.sleep(POLL_MILLIS);
      return null;
    };
  }
}
