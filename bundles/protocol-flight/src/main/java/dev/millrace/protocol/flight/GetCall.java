package dev.millrace.protocol.flight;

import dev.millrace.api.read.Recordings;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.text.Printable;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.rrd.FlightMessages;
import dev.millrace.internal.rrd.FlightWriter;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.internal.transport.Methods;
import dev.millrace.internal.transport.Ticket;
import io.grpc.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Flight's {@code DoGet}. It computes a query's rows only as fast as the client reads them. */
final class GetCall extends QueryCall {

  private final AtomicInteger openQueries;

  GetCall(CallStart start, Recordings recordings, HubTables tables, AtomicInteger openQueries) {
    super(start, recordings, tables);
    this.openQueries = openQueries;
    client.showAs("query");
  }

  @Override
  protected void serve() throws InterruptedException {
    Ticket ticket = TicketParser.read(FlightMessages.unwrap(request()));

    if (ticket.table() != null) {
      send(tableNamed(ticket.table(), ticket.options()).reader());
      return;
    }
    long batchBytes = clients.limits().answerBatchBytes(openQueries.incrementAndGet());
    try (QueryResult result = start(ticket.query(), query -> query.inBatchesOf(batchBytes))) {
      Map<String, String> metadata = new HashMap<>(result.schema().metadata());
      List<String> early = result.notes();
      if (!early.isEmpty()) {
        metadata.put(
            TableSchema.NOTES, early.stream().map(Printable::of).collect(Collectors.joining("\n")));
      }
      send(result.withMetadata(metadata));
      List<String> lost = reportDamage();
      if (!lost.isEmpty()) {
        // The rows that were sent are right, but the client must learn that some are missing.
        throw Status.DATA_LOSS
            .withDescription(Methods.brief(lost.get(0) + ", so the result is not complete"))
            .asRuntimeException();
      }
      List<String> late = result.notes().stream().skip(early.size()).toList();
      notes(late);
      if (!late.isEmpty()) {
        // Few Flight clients show trailers, so the notes also go with a last, empty batch.
        send(
            new FlightWriter()
                .batch(
                    result.schema().fields().stream()
                        .map(field -> new ColumnBuilder(field.type()).view())
                        .toList(),
                    JsonCodec.write(Map.of("notes", late)))
                .get(0));
      }
    } finally {
      openQueries.decrementAndGet();
    }
  }

  private void send(TableReader table) throws InterruptedException {
    FlightWriter writer = new FlightWriter();
    send(writer.schema(table.schema()));
    for (List<Column> batch = table.next(); batch != null; batch = table.next()) {
      for (Envelope message : writer.batch(batch, new byte[0])) {
        send(message);
      }
      client.countMessages(1);
    }
  }
}
