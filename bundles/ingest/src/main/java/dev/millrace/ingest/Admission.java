package dev.millrace.ingest;

import dev.millrace.api.ingest.IngestSettings;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/**
 * Decides when a batch may enter the pipeline. All but the settings is guarded by its lock.
 *
 * <p>Sources share one queue, take turns, and wait for any listener that holds. A listener's lane
 * has its own bounds, and its room comes back on commit, whatever the listeners do. It waits only
 * for listeners that are not waiting in a lane themselves, so those waits cannot form a circle.
 */
final class Admission {
  private static final int LANE_MESSAGES = 256;
  private static final long LANE_BYTES = 8 << 20;

  /** What has entered and not yet left. */
  static final class Load {
    int batches;
    long messages;
    long bytes;

    /** A batch that is over the bounds by itself gets in alone. */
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

  Admission(Object lock, CommitListeners listeners) {
    this.lock = lock;
    this.listeners = listeners;
  }

  boolean mayEnter(Batch batch) {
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
