package dev.millrace.ingest;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.ingest.Latencies;
import dev.millrace.api.store.CollectionStep;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.ingest.MemoryLimit;
import dev.millrace.internal.ingest.MemoryStats;
import dev.millrace.internal.log.Log;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the store within a memory limit by garbage collection, which removes the oldest rows from
 * memory.
 *
 * <p>The collector's thread requests one short step after another. The strategy's threads run each
 * step as a commit among those of the sources. Sources wait only while the store is over its share
 * of the limit.
 */
public final class Collector implements MemoryLimit, Health, CommitListener, AutoCloseable {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** A step takes about a millisecond, unless the strategy that should run it hangs. */
  private static final Duration CLOSE_DEADLINE = Duration.ofSeconds(30);

  private final Pipeline pipeline;
  private final Log log;
  private final VitalThread thread =
      new VitalThread("millrace-collector", "frees memory", this::run);
  private final Set<Held> pins = ConcurrentHashMap.newKeySet();
  private final long[] stepNanos = new long[Latencies.RANGES];
  private final AtomicBoolean started = new AtomicBoolean();

  private volatile @Nullable MemoryBudget budget;
  private volatile long pinnedBytes;
  private volatile long stateBytes;
  private volatile long reservedBytes;
  private volatile long readingBytes;
  private volatile long storeBytes;

  // Guarded by this.
  private long collectedRows;
  private long evictedEntities;
  private long evictedStores;

  public Collector(Pipeline pipeline, Log log) {
    this.pipeline = pipeline;
    this.log = log;
  }

  /**
   * Estimates the memory that an old snapshot keeps alive. The oldest rows are removed first, so
   * all that was freed since the snapshot is assumed to be in it.
   */
  public static long pinnedBy(Snapshot old, Snapshot current) {
    return Math.max(0, Math.min(old.bytes(), current.freedBytes() - old.freedBytes()));
  }

  @Override
  public void set(MemoryBudget changed) {
    budget = changed;
    pipeline.maxStateBytes = changed.subscribers();
    if (started.compareAndSet(false, true)) {
      pipeline.attach(this);
      thread.start();
    }
    thread.wake();
    pipeline.wake();
  }

  @Override
  public void attached(Snapshot snapshot) {
    storeBytes = snapshot.bytes();
  }

  @Override
  public void committed(
      Snapshot snapshot,
      List<Message> commands,
      CommitReport report,
      @Nullable CommitListener origin) {
    storeBytes = snapshot.bytes();
    MemoryBudget shares = requireNonNull(budget);
    if (storeBytes > storeRoom(shares) || snapshot.historyBytes() > historyRoom(shares)) {
      thread.wake();
    }
  }

  @Override
  public boolean holds() {
    return storeBytes + besideStore() > requireNonNull(budget).store();
  }

  /**
   * Lanes never wait for the collector. A subscriber that waits in its lane cannot receive the
   * deletion events that would free the memory.
   */
  @Override
  public boolean holdsLanes() {
    return false;
  }

  private long besideStore() {
    return pinnedBytes + Math.min(stateBytes, requireNonNull(budget).subscribers()) + reservedBytes;
  }

  /**
   * The memory left for recent rows. Only half of the subscribers' share is taken from it, so that
   * some recent rows always remain. The other half comes out of the room for static data and last
   * values.
   */
  private long historyRoom(MemoryBudget shares) {
    return shares.history()
        - pinnedBytes
        - Math.min(stateBytes, shares.subscribers() / 2)
        - reservedBytes
        - readingBytes;
  }

  private long storeRoom(MemoryBudget shares) {
    return shares.target() - besideStore() - readingBytes;
  }

  @Override
  public void reserveForReadings(long bytes) {
    readingBytes = bytes;
  }

  @Override
  public void reserve(long bytes) {
    reservedBytes = bytes;
    thread.wake();
    pipeline.wake();
  }

  private void run() throws InterruptedException {
    EvictionNotices notices = new EvictionNotices(log);
    try {
      while (!thread.isRetired()) {
        MemoryBudget shares = requireNonNull(budget);
        countPinned(shares);
        CollectionStep.Outcome outcome =
            pipeline.hasFullListenerQueue()
                ? null
                : pipeline.collect(historyRoom(shares), storeRoom(shares));
        if (outcome == null) {
          thread.pause(holds() ? POLL_NANOS / 50 : POLL_NANOS);
        } else {
          count(outcome);
          notices.add(outcome);
        }
        notices.reportIfDue();
      }
    } catch (IngestClosedException ended) {
      thread.retire();
    }
  }

  @Override
  public @Nullable String problem() {
    return thread.problem();
  }

  private void countPinned(MemoryBudget shares) {
    Snapshot current = pipeline.snapshot();
    long most = pipeline.pinnedBytes();
    for (Held pin : pins) {
      long bytes = pinnedBy(pin.snapshot, current);
      most = Math.max(most, bytes);
      if (bytes > shares.pinned() && pin.warned.compareAndSet(false, true)) {
        pin.tooOld.run();
      }
    }
    boolean held = holds();
    pinnedBytes = Math.min(most, shares.pinned());
    stateBytes = pipeline.stateBytes();
    if (held && !holds()) {
      pipeline.wake();
    }
  }

  private synchronized void count(CollectionStep.Outcome outcome) {
    collectedRows += outcome.rows();
    evictedEntities += outcome.entities();
    evictedStores += outcome.stores().size();
    stepNanos[Latencies.rangeOf(outcome.longestNanos())]++;
  }

  @Override
  public MemoryStats stats() {
    Snapshot snapshot = pipeline.snapshot();
    long queued = pipeline.queuedBytes();
    MemoryBudget shares = budget;
    synchronized (this) {
      return new MemoryStats(
          shares == null ? 0 : shares.limit(),
          snapshot.bytes(),
          snapshot.historyBytes(),
          queued,
          pinnedBytes + readingBytes,
          reservedBytes,
          stateBytes,
          collectedRows,
          evictedEntities,
          evictedStores,
          LongStream.of(stepNanos).sum(),
          new Latencies(stepNanos).percentileNanos(99));
    }
  }

  @Override
  public Pin pin(Runnable tooOld) {
    Held pin = new Held(pipeline.snapshot(), tooOld);
    pins.add(pin);
    return pin;
  }

  /** Returns when the last step of collection has ended. */
  @Override
  public void close() {
    thread.retire();
    try {
      thread.join(CLOSE_DEADLINE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private final class Held implements Pin {
    final Snapshot snapshot;
    final Runnable tooOld;
    final AtomicBoolean warned = new AtomicBoolean();

    Held(Snapshot snapshot, Runnable tooOld) {
      this.snapshot = snapshot;
      this.tooOld = tooOld;
    }

    @Override
    public Snapshot snapshot() {
      return snapshot;
    }

    @Override
    public void close() {
      pins.remove(this);
    }
  }
}
