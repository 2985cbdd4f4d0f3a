package dev.millrace.hub.client;

import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.rrd.FlightMessages;
import dev.millrace.internal.rrd.FlightReader;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.Methods;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table that a hub is sending. Closing it cancels the call. */
final class RemoteResult implements QueryResult {
  private final Exchange exchange;
  private final TableReader reader;
  private boolean ended;

  RemoteResult(Exchange exchange, byte[] ticket) {
    this.exchange = exchange;
    exchange.sendOnly(FlightMessages.wrap(ticket));
    this.reader = new FlightReader(null, this::receive);
  }

  private byte @Nullable [] receive() {
    try {
      return exchange.receive();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new HubException("interrupted", false);
    }
  }

  @Override
  public TableSchema schema() {
    return reader.schema();
  }

  @Override
  public @Nullable List<Column> next() {
    List<Column> batch = reader.next();
    ended = batch == null;
    return batch;
  }

  @Override
  public List<String> notes() {
    return Stream.concat(
            schema().metadata().getOrDefault(TableSchema.NOTES, "").lines(),
            ended ? Methods.notes(exchange.trailers()).stream() : Stream.empty())
        .toList();
  }

  @Override
  public void close() {
    exchange.close();
  }
}
