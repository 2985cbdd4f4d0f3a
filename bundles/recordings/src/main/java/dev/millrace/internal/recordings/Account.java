package dev.millrace.internal.recordings;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.ReadingException;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.read.Lease;
import dev.millrace.internal.read.SharedChunk;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Counts the memory that one reading holds, and knows whether the reading is still open. Any thread
 * may use an account.
 */
final class Account implements Lease {
  /** The least that a run may keep, however many there are. */
  private static final long MIN_RUN_BYTES = 2048;

  final CompletableFuture<String> revoked = new CompletableFuture<>();

  final boolean brief;

  /** Guarded by the lock of the {@link ReadingMemory}. */
  long heldBytes;

  private final ReadingMemory memory;
  private final DamagePolicy onDamage;
  private final AtomicInteger runs = new AtomicInteger();

  /**
   * The bytes charged for the chunk that was loaded last, which the reader is assumed to still
   * hold.
   */
  private final AtomicLong passingBytes = new AtomicLong();

  private final Queue<Runnable> releases = new ConcurrentLinkedQueue<>();
  private volatile long usedNanos = System.nanoTime();
  private volatile @Nullable String closedBecause;

  Account(ReadingMemory memory, DamagePolicy onDamage, boolean brief) {
    this.memory = memory;
    this.brief = brief;
    this.onDamage = onDamage;
  }

  @Override
  public DamagePolicy onDamage() {
    return onDamage;
  }

  @Override
  public void charge(long bytes) {
    memory.charge(this, bytes);
  }

  @Override
  public boolean tryCharge(long bytes) {
    return bytes <= memory.sharedBytes / 2 && memory.tryCharge(this, bytes);
  }

  void release(long bytes) {
    memory.release(this, bytes);
  }

  /**
   * Loads a chunk from the cache or from its file. With {@code passing}, the chunk is part of a
   * long scan, and is not put in the cache.
   */
  Chunk load(EntityPath entity, ChunkHandle handle, boolean passing) {
    touch();
    requireOpen();
    if (!brief) {
      memory.requireLoadable(entity, handle.loadedBytes());
    }
    keep(handle.loadedBytes());
    passingBytes.addAndGet(handle.loadedBytes());
    Object key = handle instanceof SharedChunk shared ? shared.cacheKey() : handle;
    Chunk chunk = memory.cached(key);
    if (chunk == null) {
      chunk = RepeatsWithin.remove(handle.load());
      // A damaged chunk loads empty, and the next reading must hear of the damage too.
      if (chunk.rowCount() > 0 && !passing) {
        memory.remember(key, chunk);
      }
    }
    return chunk;
  }

  /**
   * Replaces the charge for the chunk that was loaded last by {@code bytes}. Only the difference is
   * charged or released, so no other reading can take the memory in between.
   */
  void keep(long bytes) {
    long more = bytes - passingBytes.getAndSet(0);
    if (more > 0) {
      charge(more);
    } else {
      release(-more);
    }
  }

  /** Counts a run that begins, or with -1 one that ends. */
  void countRuns(int change) {
    runs.addAndGet(change);
  }

  /**
   * How much each run may keep of its chunk, so that all of them stay within half the shared
   * memory.
   */
  long bytesPerRun() {
    return Math.max(MIN_RUN_BYTES, memory.sharedBytes / 2 / Math.max(1, runs.get()));
  }

  /**
   * How much the reading may spend on remembering lists of chunks, and likewise on one pass over
   * row ids.
   */
  long workingBytes() {
    return memory.sharedBytes / 4;
  }

  void touch() {
    usedNanos = System.nanoTime();
  }

  boolean isIdleFor(Duration time) {
    return System.nanoTime() - usedNanos > time.toNanos();
  }

  void requireOpen() {
    String reason = closedBecause;
    if (reason != null) {
      throw new ReadingException(reason);
    }
  }

  @Override
  public void onClose(Runnable release) {
    releases.add(release);
    if (closedBecause != null) {
      runReleases();
    }
  }

  @Override
  public void revoke(String reason) {
    String message = "the reading was closed, because " + reason;
    end(message);
    revoked.complete(message);
  }

  void close() {
    end("the reading is closed");
  }

  private void end(String reason) {
    if (closedBecause == null) {
      closedBecause = reason;
    }
    memory.close(this);
    runReleases();
  }

  private void runReleases() {
    for (Runnable release = releases.poll(); release != null; release = releases.poll()) {
      release.run();
    }
  }
}
