package dev.millrace.sdk.delivery;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.sdk.SinkStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One sink's thread. It writes in rounds, each of which ends with the sink's confirmation. The
 * outbox's lock guards its state, and is never held while the sink is called.
 */
final class SinkWorker implements Runnable {
  private static final long ROUND_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long FIRST_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long LAST_RETRY_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long REPORT_NANOS = TimeUnit.SECONDS.toNanos(10);

  final SinkBacklog backlog = new SinkBacklog();
  final Thread thread = new Thread(this, "millrace-sdk-sink");
  private final Outbox outbox;
  private final Sink sink;
  private final long roundBytes;

  SinkStatus.State state = SinkStatus.State.CONNECTING;
  long refused;

  /**
   * The last flush that the sink has answered. {@link #durable} says whether all data was durable
   * then.
   */
  long answered;

  boolean durable;
  private @Nullable String problem;

  // The worker's own thread alone uses these.
  private long retryNanos = FIRST_RETRY_NANOS;
  private long reportedLosses;
  private long reportNanos = System.nanoTime() - REPORT_NANOS;
  private boolean outageReported;

  SinkWorker(Outbox outbox, Sink sink, long roundBytes) {
    this.outbox = outbox;
    this.sink = sink;
    this.roundBytes = roundBytes;
  }

  boolean isOpen() {
    return state != SinkStatus.State.FAILED && state != SinkStatus.State.CLOSED;
  }

  long losses() {
    return backlog.droppedRows + refused;
  }

  SinkStatus status() {
    return new SinkStatus(
        sink.name(),
        state,
        backlog.bytes,
        backlog.confirmedRows,
        backlog.droppedRows,
        refused,
        problem);
  }

  @Override
  public void run() {
    try {
      try {
        serve();
      } finally {
        Thread.interrupted();
        sink.close();
      }
      end(SinkStatus.State.CLOSED, null);
    } catch (InterruptedException abandoned) {
      end(SinkStatus.State.CLOSED, null);
    } catch (IOException | RuntimeException | Error e) {
      Throwable cause = e instanceof UncheckedIOException unchecked ? unchecked.getCause() : e;
      String reason =
          cause instanceof IOException failure
              ? InputException.describe(failure)
              : cause instanceof MillraceException
                  ? String.valueOf(cause.getMessage())
                  : String.valueOf(cause);
      outbox.report(sink.name() + ": " + reason + "; no more data will be sent to this sink");
      end(SinkStatus.State.FAILED, reason);
    }
  }

  /** Ends the sink and drops its backlog. Does nothing if the sink has ended already. */
  void end(SinkStatus.State last, @Nullable String reason) {
    synchronized (outbox) {
      if (isOpen()) {
        state = last;
        problem = reason != null ? reason : problem;
        backlog.dropAll();
        outbox.changed();
      }
    }
  }

  private void serve() throws IOException, InterruptedException {
    boolean done = false;
    while (!done) {
      try {
        sink.connect();
        synchronized (outbox) {
          state = isOpen() ? SinkStatus.State.CONNECTED : state;
        }
        done = round();
      } catch (Sink.Lost e) {
        retry(String.valueOf(e.getMessage()));
      }
      reportLosses();
    }
  }

  private void retry(String reason) throws InterruptedException {
    synchronized (outbox) {
      if (!isOpen()) {
        throw new InterruptedException();
      }
      state = state == SinkStatus.State.CONNECTED ? SinkStatus.State.RECONNECTING : state;
      problem = reason;
      backlog.rewind();
      outbox.changed();
    }
    if (!outageReported) {
      outageReported = true;
      outbox.report(sink.name() + ": " + reason + "; the SDK keeps the data and tries again");
    }
    TimeUnit.NANOSECONDS.sleep(ThreadLocalRandom.current().nextLong(retryNanos / 2, retryNanos));
    retryNanos = Math.min(2 * retryNanos, LAST_RETRY_NANOS);
  }

  /**
   * Writes for up to a second, and then waits for the sink's confirmation. Returns true once the
   * recording is closed and everything is confirmed.
   */
  private boolean round() throws IOException, InterruptedException {
    long deadline = System.nanoTime() + IDLE_NANOS;
    long flush = 0;
    boolean paused = true;
    for (long bytes = 0; bytes < roundBytes && deadline - System.nanoTime() > 0; ) {
      Parcel parcel;
      synchronized (outbox) {
        if (!isOpen()) {
          return true;
        }
        flush = outbox.flushDue(backlog.firstUnwritten());
        if (flush > answered
            || (outbox.isFull()
                && backlog.hasWritten()
                && backlog.firstUnwritten() == Long.MAX_VALUE)) {
          break;
        }
        deadline =
            backlog.hasWritten() || backlog.firstUnwritten() == Long.MAX_VALUE
                ? deadline
                : System.nanoTime() + ROUND_NANOS;
        parcel = backlog.take();
      }
      if (parcel != null) {
        for (Message message : parcel.messages()) {
          sink.write(message);
        }
        bytes += parcel.bytes;
        paused = false;
      } else if (!paused) {
        sink.pause();
        paused = true;
      } else {
        LockSupport.parkNanos(deadline - System.nanoTime());
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
      }
    }
    return confirm(flush);
  }

  private boolean confirm(long flush) throws IOException, InterruptedException {
    boolean sync;
    synchronized (outbox) {
      sync = flush > answered;
      if (!sync && !backlog.hasWritten()) {
        return false;
      }
    }
    Sink.Receipt receipt = sink.confirm(sync);
    retryNanos = FIRST_RETRY_NANOS;
    outageReported = false;
    synchronized (outbox) {
      backlog.confirm();
      refused += receipt.refused();
      problem = receipt.refusal() != null ? receipt.refusal() : problem;
      answered = sync ? flush : answered;
      durable = sync ? receipt.durable() : durable;
      outbox.changed();
      return sync && outbox.isLastFlush(flush);
    }
  }

  private void reportLosses() {
    SinkStatus status;
    synchronized (outbox) {
      status = status();
    }
    long losses = status.droppedRows() + status.refusedMessages();
    if (losses > reportedLosses && System.nanoTime() - reportNanos >= REPORT_NANOS) {
      reportedLosses = losses;
      reportNanos = System.nanoTime();
      outbox.report(
          sink.name()
              + ": so far "
              + status.droppedRows()
              + " rows were dropped and "
              + status.refusedMessages()
              + " messages refused"
              + (status.refusedMessages() > 0 ? ": " + status.problem() : ""));
    }
  }
}
