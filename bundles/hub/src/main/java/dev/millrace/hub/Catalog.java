package dev.millrace.hub;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.transport.Methods;
import dev.millrace.query.QueryException;
import io.grpc.Status;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that a hub can give as a table: its kept tables, its subscribers' tables, and the list of
 * them and of its recordings.
 */
final class Catalog {
  static final String NAME = "catalog";

  private final HubContext hub;
  private final Engine engine;

  Catalog(HubContext hub) throws InterruptedException {
    this.hub = hub;
    this.engine = hub.gate().await();
  }

  List<String> subscribers() {
    return engine.subscriptions().subscribers().stream().map(SubscriberStatus::name).toList();
  }

  TableStore.Entry keep(String name, TableReader rows) {
    if (name.equals(NAME) || subscribers().contains(name)) {
      throw new QueryException("the name '" + name + "' is that of one of the hub's own tables");
    }
    try {
      return hub.tables().put(name, rows);
    } catch (LimitExceededException e) {
      throw Status.RESOURCE_EXHAUSTED
          .withDescription(
              Methods.brief(
                  "table '"
                      + name
                      + "': "
                      + e.getMessage()
                      + "; tables may take an eighth of --memory-limit, and `millrace drop URL NAME --table` deletes one"))
          .asRuntimeException();
    }
  }

  Table table(String name, Map<String, String> options) throws InterruptedException {
    Optional<TableStore.Entry> kept =
        hub.tables().tables().stream().filter(entry -> entry.name().equals(name)).findAny();
    if (kept.isPresent()) {
      return kept.get().table();
    } else if (name.equals(NAME)) {
      return describe();
    } else if (subscribers().contains(name)) {
      return PartialRows.mark(
          engine.subscriptions().table(name, options),
          hub.recordings().ids(),
          engine.store().snapshot());
    }
    throw new QueryException("table", name, names());
  }

  List<String> names() {
    return Stream.of(
            Stream.of(NAME),
            hub.tables().tables().stream().map(TableStore.Entry::name),
            subscribers().stream())
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  private Table describe() throws InterruptedException {

    StateTable.Builder rows =
        StateTable.builder()
            .text("kind", "name", "application_id", "recording_id")
            .integers("entities", "rows", "store_bytes", "disk_rows")
            .columns(DataType.listOf(DataType.of(TypeKind.UTF8)), "timelines");
    for (StoreStatus store : Administration.stores(hub)) {
      StoreId id =
          new StoreId(
              StoreId.Kind.valueOf(store.kind().toUpperCase(Locale.ROOT)),
              store.applicationId(),
              store.recordingId());

      rows.row(
          store.kind(),
          id.toString(),
          id.applicationId(),
          id.recordingId(),
          store.entities(),
          store.rows(),
          store.memoryBytes(),
          store.diskRows(),
          List.copyOf(store.timelines().keySet()));
    }
    for (TableStore.Entry entry : hub.tables().tables()) {
      rows.row(
          "table",
          entry.name(),
          null,
          null,
          null,
          entry.table().rowCount(),
          entry.bytes(),
          hub.journal() == null ? 0 : entry.table().rowCount(),
          null);
    }
    subscribers()
        .forEach(name -> rows.row("subscriber", name, null, null, null, null, null, null, null));
    return rows.build().toTable();
  }

  /** Starts a query on a recording that has been picked. */
  QueryResult query(QueryRequest request, Reading recording) {
    long batchBytes = hub.limits().answerBatchBytes(hub.queries().get());
    return Requests.run(request, recording, query -> query.inBatchesOf(batchBytes));
  }
}
