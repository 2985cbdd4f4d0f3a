package dev.millrace.protocol.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.ThreadedCall;
import dev.millrace.internal.grpc.net.Connection;
import dev.millrace.internal.grpc.net.Inflow;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.transport.Methods;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One call of the catalog over gRPC. It reads its request through an {@link Inflow}, because a
 * client may ask for all of a recording's chunks at once, which can exceed the server's usual limit
 * on a request.
 */
final class CatalogCall extends ThreadedCall {
  private static final long PAUSE_MILLIS = 500;

  /**
   * Rerun's client makes a call for every 32 chunks of a download, and opens them all at once
   * unless it is told a limit.
   */
  private static final int CALLS_PER_CONNECTION = 6;

  private final Catalog catalog;
  private final String method;
  private final Metadata headers;
  private final Semaphore arrivals = new Semaphore(0);
  private final Inflow inflow;

  CatalogCall(CallStart start, Catalog catalog, String method) {
    super(start);
    this.catalog = catalog;
    this.method = method;
    this.headers = start.headers();
    this.inflow = Connection.inflowOf(call, arrivals::release);
    Connection.limitCalls(call, CALLS_PER_CONNECTION);
    client.showAs("catalog");
  }

  @Override
  protected void serve() throws InterruptedException {
    try {
      catalog.answer(method, awaitRequest(), new Transport());
    } catch (Catalog.Refusal refusal) {
      throw Status.fromCodeValue(refusal.code)
          .withDescription(Methods.brief(String.valueOf(refusal.getMessage())))
          .asRuntimeException();
    }
  }

  private byte[] awaitRequest() throws InterruptedException {
    try (inflow) {
      for (; ; arrivals.tryAcquire(PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
        requireOpen();
        if (isHalfClosed()) {
          inflow.seal();
        }
        Inflow.Arrival arrival = inflow.poll();
        if (arrival instanceof Inflow.Whole whole) {
          return whole.bytes();
        } else if (arrival instanceof Inflow.Refused refused) {
          throw new Catalog.Refusal(
              Catalog.Refusal.INVALID_ARGUMENT, "the request is refused: " + refused.cause());
        } else if (inflow.isDrained()) {
          return new byte[0];
        }
      }
    }
  }

  private final class Transport implements Catalog.Call {
    @Override
    public @Nullable String header(String name) {
      return !name.endsWith(Metadata.BINARY_HEADER_SUFFIX)
          ? headers.get(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER))
          : Optional.ofNullable(headers.get(Metadata.Key.of(name, Metadata.BINARY_BYTE_MARSHALLER)))
              .map(bytes -> new String(bytes, UTF_8))
              .orElse(null);
    }

    @Override
    public boolean isLocal() {
      return !compress;
    }

    @Override
    public void send(int field, byte[] bytes, int at, int length) throws InterruptedException {
      CatalogCall.this.send(Envelope.ofField(field, bytes, at, length));
      client.countMessages(1);
    }

    @Override
    public void pause() throws InterruptedException {
      sendHeaders();
      Thread.sleep(PAUSE_MILLIS);
      requireOpen();
    }
  }
}
