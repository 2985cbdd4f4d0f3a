package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreFeed;
import dev.millrace.internal.hub.HubStatus;
import io.grpc.ServerCall;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * {@code ReadMessages}. It asks the store for more only when the viewer has taken the last, and
 * writers never hear of it.
 */
final class ReadCall extends ThreadedCall {
  /** Rerun's SDK batches for as long. It also joins the rows of that time into few chunks. */
  private static final long POLL_MILLIS = 8;

  private final AtomicLong allSkipped;
  private final AtomicLong messages = new AtomicLong();
  private final AtomicLong skipped = new AtomicLong();
  private volatile @Nullable StoreFeed feed;
  private volatile long position;

  ReadCall(HubContext hub, ServerCall<InputStream, InputStream> call, AtomicLong allSkipped) {
    super(hub, call);
    this.allSkipped = allSkipped;
  }

  @Override
  void serve() throws InterruptedException {
    request();
    sendHeaders();
    long pageBytes = Math.max(256 << 10, Math.min(4 << 20, hub.memory().limit() / 256));
    ChunkStore store = hub.gate().await().store();
    synchronized (this) {
      feed = feed != null ? feed : store.follow(null);
    }
    while (true) {
      awaitReady();
      StoreFeed current = requireNonNull(feed);
      long before = current.skippedRows();
      long from = current.position();
      Deque<Message> page = new ArrayDeque<>(current.next(pageBytes));
      boolean idle = page.isEmpty() || current.position() > from;
      skipped.addAndGet(current.skippedRows() - before);
      allSkipped.addAndGet(current.skippedRows() - before);
      position = current.position();
      for (; !page.isEmpty(); messages.incrementAndGet()) {
        send(page.remove());
      }
      if (idle) {
        Thread.sleep(POLL_MILLIS);
      }
    }
  }

  /** Whether it has read a store up to a commit, or has not begun. */
  boolean hasReached(long commit) {
    return feed == null || position >= commit;
  }

  /**
   * Goes on with a store that was just loaded again: after its contents if it had all of the last,
   * and else with them.
   */
  synchronized void moveTo(ChunkStore store, long lastCommitOfOld) {
    feed = store.follow(feed != null && position >= lastCommitOfOld ? store.snapshot() : null);
    position = 0;
  }

  @Override
  HubStatus.Client status() {
    return new HubStatus.Client(address, "viewer", messages.get(), 0, skipped.get());
  }
}
