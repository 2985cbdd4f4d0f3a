package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreFeed;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.ingest.MemoryBudget;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The live feeds of all connected viewers. When the store's bundle is updated, they continue with
 * the new store. Any thread may use it.
 */
final class ViewerFeeds {
  /**
   * How long a viewer that is up to date waits for new rows. Rerun's SDK batches for the same time.
   * The wait also lets those rows be joined into fewer chunks.
   */
  private static final long POLL_MILLIS = 8;

  private final long pageBytes;
  private final Set<Following> open = ConcurrentHashMap.newKeySet();

  // Guarded by this.
  private @Nullable ChunkStore store;
  private long lastCommit;

  ViewerFeeds(MemoryBudget memory) {
    pageBytes = Math.max(256 << 10, Math.min(4 << 20, memory.limit() / 256));
  }

  /** Starts a viewer's feed. {@link #moveTo} must have been called before. */
  synchronized Hub.Feed follow(Clients.Client viewer) {
    viewer.showAs("viewer");
    Following following = new Following(viewer, requireNonNull(store).follow(null));
    open.add(following);
    return following;
  }

  /** Gives the viewers up to a second to read the last rows of a store that may be replaced. */
  synchronized void pause() {
    lastCommit = requireNonNull(store).snapshot().commit();
    long end = lastCommit;
    for (int tries = 0;
        tries < 100 && open.stream().anyMatch(feed -> feed.position < end);
        tries++) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  /**
   * Moves the viewers to a store that has just been loaded. A viewer that had read all of the old
   * store is not sent the new store's contents again.
   *
   * @return whether it replaces another
   */
  synchronized boolean moveTo(ChunkStore next) {
    boolean replaced = store != null && !store.equals(next);
    for (Following following : replaced ? open : Set.<Following>of()) {
      following.feed = next.follow(following.position >= lastCommit ? next.snapshot() : null);
      following.position = 0;
    }
    store = next;
    return replaced;
  }

  private final class Following implements Hub.Feed {
    private final Clients.Client viewer;
    private final Deque<Message> page = new ArrayDeque<>();
    private boolean caughtUp;
    volatile StoreFeed feed;
    volatile long position;

    Following(Clients.Client viewer, StoreFeed feed) {
      this.viewer = viewer;
      this.feed = feed;
    }

    @Override
    public @Nullable Message next() throws InterruptedException {
      if (page.isEmpty()) {
        if (caughtUp) {
          Thread.sleep(POLL_MILLIS);
        }
        StoreFeed current = feed;
        long skippedBefore = current.skippedRows();
        long from = current.position();
        page.addAll(current.next(pageBytes));
        caughtUp = page.isEmpty() || current.position() > from;
        viewer.countSkippedRows(current.skippedRows() - skippedBefore);
        position = current.position();
      }
      viewer.countMessages(page.isEmpty() ? 0 : 1);
      return page.poll();
    }

    @Override
    public void close() {
      open.remove(this);
    }
  }
}
