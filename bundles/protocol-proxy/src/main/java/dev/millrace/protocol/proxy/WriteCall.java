package dev.millrace.protocol.proxy;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.store.InputException;
import dev.millrace.internal.grpc.Call;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.net.Connection;
import dev.millrace.internal.grpc.net.Inflow;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubSource;
import dev.millrace.internal.rrd.EnvelopeBatcher;
import dev.millrace.internal.transport.Methods;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Rerun's {@code WriteMessages}, through which SDKs log. A writer has no thread of its own, so an
 * idle one costs little. When bytes arrive, the call queues for a turn on one of the shared
 * submitter threads. That thread makes one batch of the bytes, and waits for room in the pipeline.
 * The call then queues again, behind the other writers. While it waits, its HTTP/2 window stays
 * closed, so the client waits too.
 */
final class WriteCall extends Call {
  private final Inflow inflow;
  private final HubSource source;
  private final EnvelopeBatcher batcher;

  private final AtomicReference<@Nullable String> firstRefusal = new AtomicReference<>();

  /**
   * The wake-ups that no turn has answered yet. While it is above 0, one turn is queued or running,
   * or the call has finished.
   */
  private final AtomicInteger wakes = new AtomicInteger();

  private final Executor submitters;

  /** The hub, if the writer has asked for the hub's id; otherwise null. */
  private final @Nullable Hub asked;

  WriteCall(CallStart start, Hub hub, EnvelopeBatcher.Decoders decoders) {
    super(start);
    client.showAs("writer");
    this.submitters = start.sharedThreads();
    this.asked = start.headers().containsKey(Methods.HUB_ID) ? hub : null;
    this.inflow = Connection.inflowOf(call, this::wake);
    this.source = hub.openSource(DamagePolicy.skip(problem -> {}), this::refuse);
    this.batcher =
        new EnvelopeBatcher(
            client.address(),
            hub.memory().message(),
            size -> clients.limits().tooLarge("its size unpacked", size),
            decoders);
  }

  /** Does nothing, since the arrival of the first bytes queues the first turn. */
  @Override
  public void start() {}

  private void refuse(InputException problem) {
    client.countRefused();
    firstRefusal.compareAndSet(null, problem.getMessage());
    clients.warn(problem.getMessage() + "; it is refused, and the stream goes on");
  }

  @Override
  protected void onInputEnded() {
    inflow.seal();
    wake();
  }

  private void wake() {
    if (wakes.getAndIncrement() == 0) {
      queueTurn();
    }
  }

  private void queueTurn() {
    submitters.execute(this::takeTurn);
  }

  private void takeTurn() {
    int answered = wakes.get();
    try {
      boolean more = submitBatch();
      if (inflow.isDrained()) {
        inflow.close();
        source.whenStored().thenRun(this::acknowledge);
      } else if (more || wakes.addAndGet(-answered) > 0) {
        queueTurn();
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      inflow.close();
      fail(e);
    }
  }

  /** Returns whether the batch was full, so that more may be waiting. */
  private boolean submitBatch() throws InterruptedException {
    Inflow.Arrival next = inflow.poll();
    if (next == null) {
      return false;
    }
    int maxMessages = source.batchMessages();
    long maxBytes = clients.limits().batchBytes();
    boolean full = false;
    for (; next != null; next = full ? null : inflow.poll()) {
      if (next instanceof Inflow.Whole whole) {
        batcher.add(whole.bytes());
      } else if (next instanceof Inflow.Refused skipped) {
        batcher.addRefused(skipped.size(), skipped.cause());
      }
      full = batcher.messageCount() >= maxMessages || batcher.bytes() >= maxBytes;
    }
    client.countMessages(batcher.messageCount());
    inflow.credit();
    source.submit(batcher.take());
    inflow.release();
    return full;
  }

  /** Runs once all messages are stored, and replies once they are also synced. */
  private void acknowledge() {
    try {
      IngestStats stats = source.flush();
      source.finish().thenAccept(durable -> answer(stats, durable));
    } catch (InterruptedException | RuntimeException | Error e) {
      fail(e);
    }
  }

  private void answer(IngestStats stats, boolean durable) {
    trailers.put(Methods.ACCEPTED, Long.toString(stats.messages()));
    trailers.put(Methods.REFUSED, Long.toString(stats.refusedMessages()));
    trailers.put(Methods.DURABLE, Boolean.toString(durable));
    Optional.ofNullable(firstRefusal.get()).ifPresent(this::note);
    Throwable problem = null;
    try {
      Optional.ofNullable(asked).map(Hub::id).ifPresent(id -> trailers.put(Methods.HUB_ID, id));
      if (!isHalfClosed()) {
        requireOpen();
      }
      reply(new byte[0]);
    } catch (RuntimeException e) {
      problem = e;
    }
    close(problem);
  }

  private void fail(Throwable problem) {
    source.finish().thenRun(() -> close(problem));
  }

  @Override
  public boolean isQuiet(long nanos) {
    return wakes.get() == 0 && inflow.isSilent(nanos);
  }
}
