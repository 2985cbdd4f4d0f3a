package dev.millrace.hub;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.chunk.error.Limits;
import dev.millrace.hub.net.Connection;
import dev.millrace.hub.net.Listener;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.rrd.EnvelopeBatcher;
import dev.millrace.internal.transport.Methods;
import io.grpc.ServerCall;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * {@code WriteMessages}. The network's thread copies each message into the next batch, and asks for
 * another while that has room. The call's own thread submits the batches, waiting its turn;
 * meanwhile the client's window fills, and so the client waits too.
 */
final class WriteCall extends Call {
  private static final long MAX_BATCH_BYTES = 1 << 20;

  private final @Nullable Connection connection;
  private final Inlet inlet;
  private final Runnable takeTheRest;
  private final Runnable wake = this::wake;
  private final AtomicLong refused = new AtomicLong();
  private final AtomicReference<@Nullable String> firstRefusal = new AtomicReference<>();
  private volatile int batchMessages = 100;
  private volatile long lastArrivalNanos = System.nanoTime();
  private volatile boolean submitting;

  // Guarded by this.
  private final EnvelopeBatcher batcher;
  private long messages;
  private long largeBytes;
  private boolean starved;
  private boolean finished;

  /** Whether all that the client meant to send was taken. */
  private boolean complete;

  WriteCall(
      HubContext hub, ServerCall<InputStream, InputStream> call, @Nullable Connection connection) {
    super(hub, call);
    this.connection = connection;
    this.batcher = new EnvelopeBatcher(address, hub.memory().message());
    this.inlet = new Inlet(hub, DamagePolicy.skip(problem -> {}), this::refuse);
    this.takeTheRest = () -> call.request(Integer.MAX_VALUE);
    if (connection != null) {
      connection.beforeEnd(takeTheRest);
    }
  }

  private void refuse(InputException problem) {
    refused.incrementAndGet();
    firstRefusal.compareAndSet(null, problem.getMessage());
    hub.log().warnOfClient(problem.getMessage() + "; it is refused, and the stream goes on");
  }

  @Override
  public void onMessage(InputStream message) {
    boolean room;
    synchronized (this) {
      if (finished) {
        return;
      }
      add(message);
      messages++;
      room = batcher.messageCount() < batchMessages && batcher.bytes() < MAX_BATCH_BYTES;
      starved = !room;
      if (!room || connection == null) {
        notifyAll();
      } else if (batcher.messageCount() == 1) {
        connection.afterReading(wake);
      }
    }
    if (room) {
      call.request(1);
    }
  }

  private void add(InputStream message) {
    int size = 0;
    try {
      size = message.available();
      Limits.check("its size", size, hub.memory().message());
      byte[] envelope = Methods.read(message);
      batcher.add(envelope);
      if (connection != null && envelope.length >= Listener.LARGE_MESSAGE_BYTES) {
        largeBytes += envelope.length;
        connection.hold(envelope.length);
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      batcher.addRefused(
          size,
          e instanceof OutOfMemoryError
              ? "the hub has no memory for it"
              : String.valueOf(e.getMessage()));
    }
  }

  private synchronized void wake() {
    notifyAll();
  }

  @Override
  void serve() throws InterruptedException {
    IngestStats stats;
    boolean durable;
    try {
      while (submitNext()) {
        batchMessages = inlet.batchMessages();
      }
      stats = inlet.flush();
    } finally {
      finish();
      durable = inlet.finish();
    }

    trailers.put(Methods.ACCEPTED, Long.toString(stats.messages()));
    trailers.put(Methods.REFUSED, Long.toString(stats.refusedMessages()));
    trailers.put(Methods.DURABLE, Boolean.toString(durable));
    Optional.ofNullable(firstRefusal.get()).ifPresent(this::note);
    synchronized (this) {
      if (!complete) {
        requireOpen();
      }
    }
    reply(new byte[0]);
  }

  /** False once nothing more will come. */
  private boolean submitNext() throws InterruptedException {
    MessageBatch batch;
    long held;
    boolean asking;
    synchronized (this) {
      while (batcher.messageCount() == 0 && !halfClosed && ending == null) {
        wait();
      }
      complete = finished ? complete : halfClosed;
      finished = halfClosed || ending != null;
      if (batcher.messageCount() == 0) {
        return false;
      }
      batch = batcher.take();
      held = largeBytes;
      asking = starved;
      largeBytes = 0;
      starved = false;
    }
    boolean overlap = batch.bytes() < 8 * MAX_BATCH_BYTES;
    lastArrivalNanos = System.nanoTime();
    submitting = true;
    try {
      if (asking && overlap) {
        call.request(1);
      }
      inlet.submit(batch);
      if (asking && !overlap) {
        call.request(1);
      }
    } finally {
      submitting = false;
      release(held);
    }
    return true;
  }

  private void release(long bytes) {
    if (connection != null) {
      connection.hold(-bytes);
    }
  }

  private synchronized void finish() {
    finished = true;
    release(largeBytes);
    if (connection != null) {
      connection.forget(takeTheRest);
    }
  }

  /** Whether it has been waiting so long for room in the pipeline. */
  boolean isHeldBack(long nanos) {
    return submitting && System.nanoTime() - lastArrivalNanos > nanos;
  }

  /** Whether nothing has come for so long, and nothing is left to submit. */
  synchronized boolean isQuiet(long nanos) {
    return !submitting
        && batcher.messageCount() == 0
        && System.nanoTime() - lastArrivalNanos > nanos;
  }

  @Override
  synchronized HubStatus.Client status() {
    return new HubStatus.Client(address, "writer", messages, refused.get(), 0);
  }
}
