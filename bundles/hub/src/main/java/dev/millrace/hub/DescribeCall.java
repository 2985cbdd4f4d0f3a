package dev.millrace.hub;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.SubscriberException;
import dev.millrace.api.table.Table;
import dev.millrace.hub.net.JsonCodec;
import dev.millrace.hub.net.Ticket;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.rrd.FlightMessages;
import dev.millrace.query.QueryException;
import io.grpc.ServerCall;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Flight's {@code ListFlights}, and its {@code GetFlightInfo} for one of them or for a ticket as
 * the command.
 */
final class DescribeCall extends ThreadedCall {
  private final boolean all;

  DescribeCall(HubContext hub, ServerCall<InputStream, InputStream> call, boolean all) {
    super(hub, call);
    this.all = all;
  }

  @Override
  void serve() throws InterruptedException {
    byte[] request = request();
    Catalog catalog = new Catalog(hub);
    if (!all) {
      reply(describe(FlightMessages.readDescriptor(request), catalog));
      return;
    }
    List<List<String>> paths = new ArrayList<>();
    hub.gate()
        .await()
        .store()
        .snapshot()
        .recordings()
        .forEach(store -> paths.add(List.of(PutCall.DATAFRAME, store.id().toString())));
    catalog.names().forEach(name -> paths.add(List.of(PutCall.TABLE, name)));
    sendHeaders();
    for (List<String> path : paths) {
      awaitReady();
      byte[] info = describeIfThere(path, catalog);
      if (info != null) {
        reply(info);
      }
    }
  }

  private byte @Nullable [] describeIfThere(List<String> path, Catalog catalog)
      throws InterruptedException {
    try {
      return describe(new FlightMessages.Descriptor(path, ""), catalog);
    } catch (QueryException | SubscriberException goneOrWithoutTable) {
      return null;
    }
  }

  private byte[] describe(FlightMessages.Descriptor name, Catalog catalog)
      throws InterruptedException {
    Snapshot snapshot = hub.gate().await().store().snapshot();
    byte[] json =
        name.path().isEmpty()
            ? name.command().getBytes(UTF_8)
            : PutCall.kindOf(name.path()).equals(PutCall.TABLE)
                ? Ticket.ofTable(name.path().get(1))
                : everything(name.path().get(1), snapshot);
    Ticket ticket = Ticket.read(json);
    if (ticket.table() == null) {
      return FlightMessages.info(
          name, catalog.query(ticket.query(), snapshot).schema(), json, -1, -1);
    }
    Table table = catalog.table(ticket.table(), ticket.options());
    return FlightMessages.info(name, table.schema(), json, table.rowCount(), -1);
  }

  /** A ticket for all of a recording's rows on its first timeline. */
  private static byte[] everything(String recording, Snapshot snapshot) {
    StoreView store =
        requireNonNull(
            snapshot.store(
                Requests.pick(snapshot.stores().stream().map(StoreView::id).toList(), recording)));
    return JsonCodec.write(
        store.timelines().stream()
            .findFirst()
            .<Map<String, Object>>map(
                timeline ->
                    Map.of("recording", recording, "index", timeline.name(), "all_rows", true))
            .orElse(Map.of("recording", recording, "static", true)));
  }
}
