package dev.millrace.protocol.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.ReadingException;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.SubscriberException;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.rrd.FlightMessages;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.internal.transport.Ticket;
import dev.millrace.query.QueryException;
import java.util.List;
import java.util.Map;

/**
 * Flight's {@code ListFlights}, and its {@code GetFlightInfo} for one of them or for a ticket as
 * the command.
 */
final class DescribeCall extends QueryCall {
  private final boolean all;

  DescribeCall(CallStart start, Recordings recordings, HubTables tables, boolean all) {
    super(start, recordings, tables);
    this.all = all;
  }

  @Override
  protected void serve() throws InterruptedException {
    byte[] request = request();

    if (!all) {
      reply(describe(FlightMessages.readDescriptor(request)));
      return;
    }
    sendHeaders();
    for (StoreId id : recordings.ids()) {
      awaitReady();
      try (Reading recording = id.isBlueprint() ? null : open(id)) {
        if (recording != null) {
          reply(describeForList(path(PutCall.DATAFRAME, id.toString()), recording));
        }
      }
    }
    for (String name : tables.names()) {
      awaitReady();
      try {
        reply(describe(path(PutCall.TABLE, name)));
      } catch (QueryException | SubscriberException goneOrWithoutTable) {
        requireOpen();
      }
    }
  }

  private static FlightMessages.Descriptor path(String kind, String name) {
    return new FlightMessages.Descriptor(List.of(kind, name), "");
  }

  private byte[] describe(FlightMessages.Descriptor name) throws InterruptedException {
    if (!name.path().isEmpty() && !PutCall.kindOf(name.path()).equals(PutCall.TABLE)) {
      try (Reading recording = openNamed(name.path().get(1))) {
        return describeAll(name, recording);
      }
    }
    byte[] json =
        name.path().isEmpty() ? name.command().getBytes(UTF_8) : Ticket.ofTable(name.path().get(1));
    Ticket ticket = TicketParser.read(json);
    if (ticket.table() == null) {
      try (Reading recording = openNamed(ticket.query().recording())) {
        return FlightMessages.info(
            name, Requests.run(ticket.query(), recording).schema(), json, -1, -1);
      }
    }
    Table table = tables.table(ticket.table(), ticket.options());
    return FlightMessages.info(name, table.schema(), json, table.rowCount(), -1);
  }

  /**
   * A recording that cannot be queried whole is listed without columns, and its ticket gives the
   * reason.
   */
  private static byte[] describeForList(FlightMessages.Descriptor name, Reading store) {
    try {
      return describeAll(name, store);
    } catch (QueryException | ReadingException cannotBeQueried) {
      return FlightMessages.info(
          name,
          new TableSchema(List.of(), Map.of()),
          everything(name.path().get(1), store),
          -1,
          -1);
    }
  }

  private static byte[] describeAll(FlightMessages.Descriptor name, Reading store) {
    byte[] json = everything(name.path().get(1), store);
    return FlightMessages.info(
        name, Requests.run(TicketParser.read(json).query(), store).schema(), json, -1, -1);
  }

  /** A ticket for all of a recording's rows on its first timeline. */
  private static byte[] everything(String recording, Reading store) {
    return JsonCodec.write(
        store.timelines().stream()
            .findFirst()
            .<Map<String, Object>>map(
                timeline ->
                    Map.of("recording", recording, "index", timeline.name(), "all_rows", true))
            .orElse(Map.of("recording", recording, "static", true)));
  }
}
