package dev.millrace.protocol.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.ReadingException;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.SubscriberException;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.rrd.FlightMessages;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.internal.transport.Ticket;
import dev.millrace.ipc.ArrowIpcWriter;
import dev.millrace.query.QueryException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Flight's calls that describe flights. {@code GetFlightInfo} and {@code GetSchema} take a path
 * that {@code ListFlights} gives, or a ticket as the command.
 */
final class DescribeCall extends QueryCall {
  /** What the client asks for. */
  enum Question {
    ALL_FLIGHTS,
    ONE_FLIGHT,
    SCHEMA
  }

  /**
   * One flight. Its ticket is JSON. Its row count is -1 if that cannot be known without reading it.
   */
  @SuppressWarnings("ArrayRecordComponent") // it is handed on, and never compared
  private record Flight(TableSchema schema, byte[] ticket, long rows) {
    byte[] toInfo(FlightMessages.Descriptor name) {
      return FlightMessages.info(name, schema, ticket, rows, -1);
    }
  }

  private final Question question;

  DescribeCall(CallStart start, Recordings recordings, HubTables tables, Question question) {
    super(start, recordings, tables);
    this.question = question;
  }

  @Override
  protected void serve() throws InterruptedException {
    byte[] request = request();
    if (question == Question.ALL_FLIGHTS) {
      listAll();
      return;
    }
    FlightMessages.Descriptor name = FlightMessages.readDescriptor(request);
    Flight flight = describe(name);
    reply(
        question == Question.SCHEMA
            ? FlightMessages.wrap(ArrowIpcWriter.schemaMessage(flight.schema()))
            : flight.toInfo(name));
  }

  private void listAll() throws InterruptedException {
    sendHeaders();
    for (StoreId id : recordings.ids()) {
      awaitReady();
      try (Reading recording = id.isBlueprint() ? null : open(id)) {
        if (recording != null) {
          reply(
              describeForList(id.toString(), recording)
                  .toInfo(path(PutCall.DATAFRAME, id.toString())));
        }
      }
    }
    for (String name : tables.names()) {
      awaitReady();
      try {
        Table table = tables.table(name, Map.of());
        reply(
            new Flight(table.schema(), Ticket.ofTable(name, Map.of()), table.rowCount())
                .toInfo(path(PutCall.TABLE, name)));
      } catch (QueryException | SubscriberException goneOrWithoutTable) {
        requireOpen();
      }
    }
  }

  private static FlightMessages.Descriptor path(String kind, String name) {
    return new FlightMessages.Descriptor(List.of(kind, name), "");
  }

  private static boolean namesTable(List<String> path) {
    try {
      return PutCall.kindOf(path).equals(PutCall.TABLE);
    } catch (QueryException noSuchPath) {
      throw NotFound.because(noSuchPath);
    }
  }

  private Flight describe(FlightMessages.Descriptor name) throws InterruptedException {
    if (!name.path().isEmpty() && !namesTable(name.path())) {
      try (Reading recording = openNamed(name.path().get(1))) {
        return describeAll(name.path().get(1), recording);
      }
    }
    byte[] json =
        name.path().isEmpty()
            ? name.command().getBytes(UTF_8)
            : Ticket.ofTable(name.path().get(1), Map.of());
    Ticket ticket = TicketParser.read(json);
    if (ticket.table() == null) {
      try (QueryResult result = start(ticket.query(), UnaryOperator.identity())) {
        return new Flight(result.schema(), json, -1);
      }
    }
    Table table = tableNamed(ticket.table(), ticket.options());
    return new Flight(table.schema(), json, table.rowCount());
  }

  /**
   * Describes a recording for the list. One that cannot be queried as a whole is listed without
   * columns, and fetching its ticket gives the reason.
   */
  private static Flight describeForList(String name, Reading store) {
    try {
      return describeAll(name, store);
    } catch (QueryException | ReadingException cannotBeQueried) {
      return new Flight(new TableSchema(List.of(), Map.of()), everything(name, store), -1);
    }
  }

  private static Flight describeAll(String name, Reading store) {
    byte[] json = everything(name, store);
    return new Flight(Requests.run(TicketParser.read(json).query(), store).schema(), json, -1);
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
