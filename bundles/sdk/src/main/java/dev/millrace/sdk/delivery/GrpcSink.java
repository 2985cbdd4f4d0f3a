package dev.millrace.sdk.delivery;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.rrd.EnvelopeEncoder;
import dev.millrace.internal.transport.Connections;
import dev.millrace.internal.transport.EnvelopeStream;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.internal.transport.Methods;
import io.grpc.CallOptions;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.netty.NettyChannelBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sends to a hub or to Rerun. The protocol confirms data only in the reply that ends a call, so
 * each round of the {@link SinkWorker} is one call.
 *
 * <p>A channel is discarded when its connection ends, and not left to reconnect. The server may
 * have restarted and lost everything, so each new connection must begin with the {@link Preamble}.
 */
final class GrpcSink implements Sink {
  private static final Pattern TOO_LARGE = Pattern.compile("exceeds maximum size (\\d{1,10})");

  private final String url;
  private final @Nullable String token;
  private final NettyChannelBuilder channels;
  private final EnvelopeEncoder encoder;
  private final Preamble preamble;
  private final List<Message> unconfirmedStatics = new ArrayList<>();
  private @Nullable ManagedChannel channel;
  private AtomicBoolean broken = new AtomicBoolean();
  private @Nullable Exchange call;

  /**
   * The server's limit, learnt from the error with which it ended a call. Larger messages are
   * skipped, since they would end every later call too.
   */
  private long maxMessageBytes = Long.MAX_VALUE;

  private long tooLarge;

  /**
   * Whether every reply since the last flush said that the data is durable. Null if there was no
   * reply.
   */
  private @Nullable Boolean durable;

  private boolean lastDurable;

  private GrpcSink(
      String url, @Nullable String token, NettyChannelBuilder channels, long maxStaticBytes) {
    this.url = url;
    this.token = token;
    this.channels = channels;
    this.encoder = new EnvelopeEncoder(true);
    this.preamble = new Preamble(maxStaticBytes);
  }

  static Sink open(
      String url,
      HubUrl place,
      @Nullable Path trusted,
      @Nullable String token,
      long maxStaticBytes) {
    try {
      return new GrpcSink(
          url,
          token,
          Connections.to(place, trusted)
              .idleTimeout(365, TimeUnit.DAYS)
              .keepAliveTime(20, TimeUnit.SECONDS),
          maxStaticBytes);
    } catch (InputException e) {
      throw new UncheckedIOException(e.getMessage(), new IOException(e));
    }
  }

  @Override
  public String name() {
    return url;
  }

  @Override
  public void connect() throws Lost, InterruptedException {
    if (channel != null) {
      requireConnection();
      return;
    }
    ManagedChannel opened = channels.build();
    channel = opened;
    for (ConnectivityState state = opened.getState(true);
        state != ConnectivityState.READY;
        state = opened.getState(true)) {
      CountDownLatch changed = new CountDownLatch(1);
      opened.notifyWhenStateChanged(state, changed::countDown);
      if (state == ConnectivityState.TRANSIENT_FAILURE || !changed.await(10, TimeUnit.SECONDS)) {
        throw lost(
            state == ConnectivityState.TRANSIENT_FAILURE ? whyNot() : "the server does not answer");
      }
    }
    AtomicBoolean ended = new AtomicBoolean();
    opened.notifyWhenStateChanged(ConnectivityState.READY, () -> ended.set(true));
    broken = ended;
    for (Message message : preamble.messages()) {
      send(message);
    }
    endCall();
  }

  /**
   * Finds out why connecting failed. gRPC tells the cause only to a call, so this makes an empty
   * one.
   */
  private String whyNot() throws InterruptedException {
    try (Exchange probe = startCall()) {
      probe.endSending();
      probe.answer();
      return "the server was not there";
    } catch (HubException e) {
      return reason(e);
    }
  }

  private String reason(HubException e) {
    return String.valueOf(e.getMessage()).substring(url.length() + 2);
  }

  private Exchange startCall() {
    return new Exchange(
        url,
        requireNonNull(channel)
            .newCall(Methods.WRITE, CallOptions.DEFAULT.withOnReadyThreshold(1 << 20)),
        Methods.headers(token));
  }

  private void requireConnection() throws Lost {
    if (broken.get()) {
      throw lost("the connection was closed");
    }
  }

  private Lost lost(String reason) {
    Matcher limit = TOO_LARGE.matcher(call == null ? "" : call.description());
    maxMessageBytes = limit.find() ? Long.parseLong(limit.group(1)) : maxMessageBytes;
    close();
    unconfirmedStatics.clear();
    tooLarge = 0;
    return new Lost(reason);
  }

  @Override
  public void write(Message message) throws Lost, InterruptedException {
    if (send(message) && Preamble.keeps(message)) {
      unconfirmedStatics.add(message);
    }
  }

  private boolean send(Message message) throws Lost, InterruptedException {
    Envelope envelope = encoder.encode(message);
    if (envelope.size() > maxMessageBytes) {
      tooLarge++;
      return false;
    }
    try {
      call = call != null ? call : startCall();
      call.send(new EnvelopeStream(envelope));
      return true;
    } catch (HubException e) {
      throw lost(reason(e));
    }
  }

  private Metadata endCall() throws Lost, InterruptedException {
    Exchange open = call;
    if (open == null) {
      return new Metadata();
    }
    try {
      open.endSending();
      open.answer();
    } catch (HubException e) {
      throw lost(reason(e));
    }
    requireConnection();
    call = null;
    lastDurable = "true".equals(open.trailers().get(Methods.DURABLE));
    durable = lastDurable && !Boolean.FALSE.equals(durable);
    return open.trailers();
  }

  @Override
  public Receipt confirm(boolean sync) throws Lost, InterruptedException {
    Metadata trailers = endCall();
    unconfirmedStatics.forEach(preamble::add);
    unconfirmedStatics.clear();
    Receipt receipt =
        new Receipt(
            durable != null ? durable : lastDurable,
            Methods.count(trailers, Methods.REFUSED) + tooLarge,
            tooLarge > 0
                ? "a message is larger than the server accepts; a hub accepts up to an eighth of its memory limit"
                : Methods.notes(trailers).stream().findFirst().orElse(null));
    tooLarge = 0;
    durable = sync ? null : durable;
    return receipt;
  }

  @Override
  public void close() {
    if (channel != null) {
      channel.shutdownNow();
    }
    channel = null;
    call = null;
  }
}
