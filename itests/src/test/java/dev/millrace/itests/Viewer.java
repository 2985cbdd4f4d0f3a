package dev.millrace.itests;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.rrd.EnvelopeBatcher;
import dev.millrace.internal.transport.Methods;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A call of {@code ReadMessages}, which takes no more than it is told to. */
public final class Viewer extends ClientCall.Listener<InputStream> implements AutoCloseable {
  public final AtomicLong count = new AtomicLong();
  public final CompletableFuture<Status> ended = new CompletableFuture<>();
  public volatile long lastNanos = System.nanoTime();
  private final List<Message> messages = new ArrayList<>();
  private final EnvelopeBatcher batcher = new EnvelopeBatcher("the hub");
  private final Consumer<Message> output;
  private final ManagedChannel channel;
  private final ClientCall<InputStream, InputStream> call;

  /** Keeps the messages. */
  public Viewer(int port) {
    this(port, null, true);
  }

  /** Hands each message over, or with null only counts them. */
  public Viewer(int port, Consumer<Message> output) {
    this(port, output, false);
  }

  private Viewer(int port, Consumer<Message> output, boolean keeps) {
    this.output = keeps ? messages::add : output;

    channel =
        NettyChannelBuilder.forAddress("127.0.0.1", port)
            .usePlaintext()
            .directExecutor()
            .flowControlWindow(2 << 20)
            .maxInboundMessageSize(Integer.MAX_VALUE)
            .build();
    call = channel.newCall(Methods.READ, CallOptions.DEFAULT);
    call.start(this, new Metadata());
    call.sendMessage(InputStream.nullInputStream());
    call.halfClose();
  }

  public Viewer readOn() {
    call.request(Integer.MAX_VALUE);
    return this;
  }

  @Override
  public synchronized void onMessage(InputStream message) {
    try {
      if (output != null) {
        batcher.add(Methods.read(message));
        batcher.take().decode(MessageBatch.Sink.strict(output));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    lastNanos = System.nanoTime();
    count.incrementAndGet();
  }

  @Override
  public void onClose(Status status, Metadata trailers) {
    ended.complete(status);
  }

  public synchronized List<Message> messages() {
    return List.copyOf(messages);
  }

  public long rows() {
    return Recordings.additions(messages()).stream().mapToLong(add -> add.chunk().rowCount()).sum();
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
