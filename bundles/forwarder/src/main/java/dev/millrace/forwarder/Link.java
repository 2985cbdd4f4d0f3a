package dev.millrace.forwarder;

import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.rrd.TableMessage;
import dev.millrace.internal.transport.Connections;
import dev.millrace.internal.transport.EnvelopeStream;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.internal.transport.Methods;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.netty.NettyChannelBuilder;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The connection to the other hub, within the rate that it may take. One thread sends, and any may
 * disconnect it.
 */
final class Link {
  /** The least that gRPC allows. A link that carries nothing is given up after twice this. */
  private static final int PING_SECONDS = 10;

  private static final int UNSENT_BYTES = 1 << 20;

  /** How much unused time a capped rate makes up for. */
  private static final long CREDIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** Bytes a second; 0 for no limit. */
  final long rate;

  private final String url;
  private final @Nullable String token;
  private final NettyChannelBuilder channels;
  private final AtomicLong sentBytes = new AtomicLong();
  private long freeAtNanos = System.nanoTime();
  private @Nullable ManagedChannel channel;
  private String hubId = "";

  Link(String url, @Nullable Path trusted, @Nullable String token, long rate) {
    Connections.quietenLibraries();
    Methods.headers(token);
    this.url = url;
    this.token = token;
    this.rate = rate;
    this.channels =
        Connections.to(HubUrl.parse(url), trusted)
            .keepAliveTime(PING_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(PING_SECONDS, TimeUnit.SECONDS);
  }

  private synchronized Exchange start(
      MethodDescriptor<InputStream, InputStream> method, CallOptions options, Metadata headers) {
    channel = channel != null ? channel : channels.build();
    return new Exchange(
        url, channel.newCall(method, options.withOnReadyThreshold(UNSENT_BYTES)), headers);
  }

  private Metadata headers() {
    Metadata headers = Methods.headers(token);
    headers.put(Methods.HUB_ID, "?");
    return headers;
  }

  /** The id of the hub that gave the last reply. */
  String hubId() {
    return hubId;
  }

  /** Begins a call that takes messages. */
  Exchange write() {
    return start(Methods.WRITE, CallOptions.DEFAULT, headers());
  }

  /** Fails unless the other hub answers, and would take data. */
  void probe() throws InterruptedException {
    try (Exchange call =
        start(
            Methods.WRITE,
            CallOptions.DEFAULT.withDeadlineAfter(PING_SECONDS, TimeUnit.SECONDS),
            headers())) {
      finish(call);
    }
  }

  void send(Exchange call, Envelope message) throws InterruptedException {
    pace(message.size());
    call.send(new EnvelopeStream(message));
  }

  /**
   * Ends a call, and returns why a message was refused; null if the other hub has them all on its
   * disk.
   */
  @Nullable String finish(Exchange call) throws InterruptedException {
    call.endSending();
    call.answer();
    Metadata trailers = call.trailers();
    if (!"true".equals(trailers.get(Methods.DURABLE))) {
      throw new HubException(
          "it does not confirm that data is on its disk, as a Millrace hub with a journal does",
          false);
    }
    hubId = Objects.requireNonNullElse(trailers.get(Methods.HUB_ID), url);
    return Methods.count(trailers, Methods.REFUSED) == 0
        ? null
        : Methods.notes(trailers).stream()
            .findFirst()
            .orElse("it gives no reason")
            .replaceFirst("^\\S+: message \\d+: ", "");
  }

  /** Returns why the table was refused; null if it is kept. */
  @Nullable String send(TableStore.Entry table) throws InterruptedException {
    Metadata headers = headers();
    headers.put(Methods.TABLE_TIME, Long.toString(table.time()));
    try {
      byte[] message = new TableMessage(table.name(), table.table()).toBytes();
      pace(message.length);
      try (Exchange call = start(Methods.WRITE_TABLE, CallOptions.DEFAULT, headers)) {
        call.sendOnly(message);
        call.answer();
        return null;
      }
    } catch (MillraceException e) {
      // If the link is at fault, so that the table may be tried again at once, this fails too.
      probe();
      return String.valueOf(e.getMessage()).replace(url + ": ", "");
    }
  }

  /** Waits as long as the rate limit requires for the bytes that were sent before. */
  private void pace(long bytes) throws InterruptedException {
    if (rate > 0) {
      TimeUnit.NANOSECONDS.sleep(freeAtNanos - System.nanoTime());
      freeAtNanos =
          Math.max(freeAtNanos, System.nanoTime() - CREDIT_NANOS)
              + (long) (1e9 * (double) bytes / (double) rate);
    }
    sentBytes.addAndGet(bytes);
  }

  long sentBytes() {
    return sentBytes.get();
  }

  /** Ends any call. The next one connects anew. */
  synchronized void disconnect() {
    if (channel != null) {
      channel.shutdownNow();
      channel = null;
    }
  }
}
