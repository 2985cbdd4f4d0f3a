package dev.millrace.hub;

import dev.millrace.api.read.Reading;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.text.Printable;
import dev.millrace.hub.net.JsonCodec;
import dev.millrace.hub.net.Ticket;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.rrd.FlightMessages;
import dev.millrace.internal.rrd.FlightWriter;
import dev.millrace.internal.transport.Methods;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Flight's {@code DoGet}. A query is worked out from one reading, as fast as the client reads. */
final class GetCall extends ThreadedCall {

  private final AtomicLong batches = new AtomicLong();

  GetCall(HubContext hub, ServerCall<InputStream, InputStream> call) {
    super(hub, call);
  }

  @Override
  void serve() throws InterruptedException {
    Ticket ticket = Ticket.read(FlightMessages.unwrap(request()));
    Catalog catalog = new Catalog(hub);
    if (ticket.table() != null) {
      send(catalog.table(ticket.table(), ticket.options()).reader());
      return;
    }
    hub.queries().incrementAndGet();
    try (Reading recording = openNamed(ticket.query().recording())) {
      QueryResult result = catalog.query(ticket.query(), recording);
      Map<String, String> metadata = new HashMap<>(result.schema().metadata());
      List<String> early = result.notes();
      if (!early.isEmpty()) {
        metadata.put(
            TableSchema.NOTES, early.stream().map(Printable::of).collect(Collectors.joining("\n")));
      }
      send(result.withMetadata(metadata));
      List<String> lost = reportDamage();
      if (!lost.isEmpty()) {
        // The rows that were sent are right, but a client must not take them for all.
        throw Status.DATA_LOSS
            .withDescription(Methods.brief(lost.get(0) + ", so the result is not complete"))
            .asRuntimeException();
      }
      List<String> late = result.notes().stream().skip(early.size()).toList();
      notes(late);
      if (!late.isEmpty()) {
        // Few Flight clients show trailers.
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
      hub.queries().decrementAndGet();
    }
  }

  private void send(TableReader table) throws InterruptedException {
    FlightWriter writer = new FlightWriter();
    send(writer.schema(table.schema()));
    for (List<Column> batch = table.next(); batch != null; batch = table.next()) {
      for (Envelope message : writer.batch(batch, new byte[0])) {
        send(message);
      }
      batches.incrementAndGet();
    }
  }

  @Override
  HubStatus.Client status() {
    return new HubStatus.Client(address, "query", batches.get(), 0, 0);
  }
}
