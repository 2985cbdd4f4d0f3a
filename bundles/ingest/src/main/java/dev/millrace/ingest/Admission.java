package dev.millrace.ingest;

import dev.millrace.api.ingest.IngestSettings;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/**
 * Decides when a batch may enter the pipeline. The pipeline's lock guards everything but the
 * settings.
 *
 * <p>Sources share one bounded queue, and enter in the order in which they began to wait. They also
 * wait while any listener {@link CommitListener#holds holds} them back.
 *
 * <p>The rows that a listener logs itself go through a lane, which is a small queue of its own. A
 * lane gets its room back when its batch is committed, whatever the listeners do. A lane waits for
 * another listener only if that one is not waiting in its own lane, so listeners that feed each
 * other cannot deadlock.
 */
final class Admission {
  private static final int LANE_MESSAGES = 256;
  private static final long LANE_BYTES = 8 << 20;

  /** The batches that have entered and are not yet committed. */
  static final class Load {
    int batches;
    long messages;
    long bytes;

    /**
     * An empty queue always has room, so that a batch which exceeds the bounds by itself still gets
     * in.
     */
    boolean hasRoom(Batch batch, long maxMessages, long maxBytes) {
      return batches == 0
          || (messages + batch.messageCount <= maxMessages && bytes + batch.bytes <= maxBytes);
    }

    void add(Batch batch, int sign) {
      batches += sign;
      messages += (long) sign * batch.messageCount;
      bytes += sign * batch.bytes;
    }
  }

  private final Object lock;
  private final CommitListeners listeners;
  private final Load shared = new Load();
  private final Queue<Batch> waitingSources = new ArrayDeque<>();
  private final Queue<Batch> waitingLanes = new ArrayDeque<>();

  volatile IngestSettings settings = IngestSettings.defaults();

  /** How many callers need the store to stand still. No batch enters while there is one. */
  int pauses;

  Admission(Object lock, CommitListeners listeners) {
    this.lock = lock;
    this.listeners = listeners;
  }

  boolean mayEnter(Batch batch) {
    if (pauses > 0) {
      return false;
    }
    boolean isLane = batch.session.isLane;
    for (CommitListener listener : listeners) {
      if ((isLane ? listener.holdsLanes() && !isWaiting(listener) : listener.holds())
          && !listener.equals(batch.session.origin)) {
        return false;
      }
    }
    if (isLane) {
      return batch.session.load.hasRoom(batch, LANE_MESSAGES, LANE_BYTES);
    }
    return (waitingSources.isEmpty() || batch.equals(waitingSources.peek()))
        && shared.hasRoom(batch, settings.queueMessages(), settings.queueBytes());
  }

  private boolean isWaiting(CommitListener listener) {
    return waitingLanes.stream().anyMatch(batch -> listener.equals(batch.session.origin));
  }

  void awaitRoom(Batch batch, BooleanSupplier hopeless) throws InterruptedException {
    Queue<Batch> waiting = batch.session.isLane ? waitingLanes : waitingSources;
    waiting.add(batch);
    try {
      while (!hopeless.getAsBoolean() && !mayEnter(batch)) {
        lock.wait();
      }
    } finally {
      waiting.remove(batch);
      lock.notifyAll();
    }
  }

  void enter(Batch batch) {
    change(batch, 1);
  }

  void leave(Batch batch) {
    change(batch, -1);
    lock.notifyAll();
  }

  private void change(Batch batch, int sign) {
    batch.session.load.add(batch, sign);
    if (!batch.session.isLane) {
      shared.add(batch, sign);
    }
  }

  long queuedBytes() {
    return shared.bytes;
  }
}
