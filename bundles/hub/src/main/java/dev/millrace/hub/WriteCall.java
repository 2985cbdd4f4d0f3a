package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.store.InputException;
import dev.millrace.hub.net.Connection;
import dev.millrace.hub.net.Inflow;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.rrd.EnvelopeBatcher;
import dev.millrace.internal.transport.Methods;
import io.grpc.ServerCall;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * {@code WriteMessages}. A writer has no thread of its own, so an idle one costs little. When bytes
 * have arrived it queues for one of the shared submitters, which makes one batch of them and waits
 * for room in the pipeline. It then queues again behind the other writers. While it waits, its
 * window stays closed, and so the client waits too.
 */
final class WriteCall extends Call {
  private final Inflow inflow;
  private final Inlet inlet;
  private final EnvelopeBatcher batcher;
  private final AtomicLong messages = new AtomicLong();
  private final AtomicLong refused = new AtomicLong();
  private final AtomicReference<@Nullable String> firstRefusal = new AtomicReference<>();

  /**
   * The wake-ups that no turn has answered yet. While it is above 0, one turn is queued or running,
   * or the call has finished.
   */
  private final AtomicInteger wakes = new AtomicInteger();

  private volatile @Nullable Executor submitters;

  WriteCall(HubContext hub, ServerCall<InputStream, InputStream> call) {
    super(hub, call);
    this.inflow = Connection.inflowOf(call, this::wake);
    this.inlet = new Inlet(hub, DamagePolicy.skip(problem -> {}), this::refuse);
    this.batcher =
        new EnvelopeBatcher(
            address,
            hub.memory().message(),
            size -> hub.limits().tooLarge("its size unpacked", size),
            hub.decoders());
  }

  @Override
  void start(Calls calls) {
    submitters = calls.submitters;
  }

  private void refuse(InputException problem) {
    refused.incrementAndGet();
    firstRefusal.compareAndSet(null, problem.getMessage());
    hub.log().warnOfClient(problem.getMessage() + "; it is refused, and the stream goes on");
  }

  @Override
  void onInputEnded() {
    inflow.seal();
    wake();
  }

  private void wake() {
    if (wakes.getAndIncrement() == 0) {
      queueTurn();
    }
  }

  private void queueTurn() {
    requireNonNull(submitters).execute(this::takeTurn);
  }

  private void takeTurn() {
    int answered = wakes.get();
    try {
      boolean more = submitBatch();
      if (inflow.isDrained()) {
        inflow.close();
        inlet.whenStored().thenRun(this::acknowledge);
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
    int maxMessages = inlet.batchMessages();
    long maxBytes = hub.limits().batchBytes();
    boolean full = false;
    for (; next != null; next = full ? null : inflow.poll()) {
      if (next instanceof Inflow.Whole whole) {
        batcher.add(whole.bytes());
      } else if (next instanceof Inflow.Refused skipped) {
        batcher.addRefused(skipped.size(), skipped.cause());
      }
      full = batcher.messageCount() >= maxMessages || batcher.bytes() >= maxBytes;
    }
    messages.addAndGet(batcher.messageCount());
    inflow.credit();
    inlet.submit(batcher.take());
    inflow.release();
    return full;
  }

  /** Runs once all is stored, and answers once it is synced too. */
  private void acknowledge() {
    try {
      IngestStats stats = inlet.flush();
      inlet.finish().thenAccept(durable -> answer(stats, durable));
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
    inlet.finish().thenRun(() -> close(problem));
  }

  /** Whether nothing has come for so long, and nothing is left to submit. */
  boolean isQuiet(long nanos) {
    return wakes.get() == 0 && inflow.isSilent(nanos);
  }

  @Override
  HubStatus.Client status() {
    return new HubStatus.Client(address, "writer", messages.get(), refused.get(), 0);
  }
}
