package dev.millrace.internal.recordings;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.ReadingException;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.text.Sizes;
import dev.millrace.internal.ingest.MemoryBudget;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all readings share. A cache of loaded chunks gets whatever the readings do not
 * hold. Any thread may use this class.
 *
 * <p>A reading that needs more memory than is free waits. One reading at a time may exceed the
 * limit instead, so that some reading always makes progress. Idle readings are closed to make room.
 */
public final class ReadingMemory {
  /**
   * How long a reading may be idle before it is closed: normally, and while others want the memory
   * or files that it holds.
   */
  public record Patience(Duration always, Duration whenWanted) {
    public static final Patience DEFAULT =
        new Patience(Duration.ofMinutes(10), Duration.ofSeconds(10));
  }

  private static final long MAX_CACHE_BYTES = 64 << 20;
  private static final long WAIT_MILLIS = 100;

  /** What the readings and the cache may take together. */
  final long sharedBytes;

  private final long maxReadingBytes;
  private final long maxChunkBytes;
  private final long maxCacheBytes;

  /** Null if nobody waits and nothing is refused. */
  private final @Nullable Patience patience;

  // Guarded by this.
  private final Set<Account> accounts = new HashSet<>();
  private final Map<Object, Chunk> cache = new LinkedHashMap<>(16, 0.75f, true);
  private @Nullable Account overdrawn;
  private long heldBytes;
  private long cachedBytes;
  private long lastCloseNanos;

  private ReadingMemory(
      long sharedBytes,
      long maxReadingBytes,
      long maxChunkBytes,
      long maxCacheBytes,
      @Nullable Patience patience) {
    this.maxCacheBytes = maxCacheBytes;
    this.sharedBytes = sharedBytes;
    this.maxReadingBytes = maxReadingBytes;
    this.maxChunkBytes = maxChunkBytes;
    this.patience = patience;
  }

  /** For any number of clients of a hub, which must stay within its limit whatever they ask. */
  public static ReadingMemory strict(MemoryBudget budget, Patience patience) {
    return new ReadingMemory(
        budget.readings(), budget.oneReading(), budget.readableChunk(), MAX_CACHE_BYTES, patience);
  }

  /**
   * For a reader that works alone. It aims to stay within so many bytes, and is refused nothing.
   */
  public static ReadingMemory about(long bytes) {
    return new ReadingMemory(bytes, Long.MAX_VALUE, Long.MAX_VALUE, MAX_CACHE_BYTES, null);
  }

  /**
   * Like {@link #about}, but without a cache. This suits a reader that goes through many
   * recordings, and seldom loads a chunk twice.
   */
  public static ReadingMemory withoutCache(long bytes) {
    return new ReadingMemory(bytes, Long.MAX_VALUE, Long.MAX_VALUE, 0, null);
  }

  /** For a reader that works alone and loads each chunk once, and so has no use for a cache. */
  public static ReadingMemory forOnePass() {
    return new ReadingMemory(MAX_CACHE_BYTES, Long.MAX_VALUE, Long.MAX_VALUE, 0, null);
  }

  /** A brief reading never waits and is never refused, so that a list always gets through. */
  synchronized Account open(DamagePolicy onDamage, boolean brief) {
    Account account = new Account(this, onDamage, brief);
    if (patience != null) {
      accounts.add(account);
    }
    return account;
  }

  /** What the readings and the cache take at present. */
  public synchronized long bytes() {
    return heldBytes + cachedBytes;
  }

  /**
   * Closes the readings that were forgotten, and empties a cache that nobody uses.
   *
   * @param wanted whether the files or the memory that idle readings hold are needed now
   */
  public void expire(boolean wanted) {
    Patience limits = requireNonNull(patience);
    Duration idle = wanted ? limits.whenWanted : limits.always;
    List<Account> due;
    synchronized (this) {
      due = accounts.stream().filter(account -> account.isIdleFor(idle)).toList();
      if (accounts.isEmpty() && System.nanoTime() - lastCloseNanos > limits.whenWanted.toNanos()) {
        cache.clear();
        cachedBytes = 0;
      }
    }
    for (Account account : due) {
      account.revoke(
          "nothing was read for "
              + idle.toSeconds()
              + " s"
              + (wanted ? ", while the hub was short of memory or disk" : ""));
    }
  }

  void requireLoadable(EntityPath entity, long bytes) {
    if (bytes > maxChunkBytes) {
      throw new ReadingException(
          "a chunk of "
              + entity
              + " takes "
              + Sizes.text(bytes)
              + ", and this hub can load at most "
              + Sizes.text(maxChunkBytes)
              + "; leave it out with ‹contents›, raise ‹memory-limit›, or read the data directory");
    }
  }

  /** Waits until a reading may hold {@code bytes} more, and charges them. */
  void charge(Account account, long bytes) {
    while (!chargeOrPause(account, bytes)) {
      account.touch();
      expire(true);
    }
  }

  @SuppressWarnings("WaitNotInLoop") // the caller loops, and closes idle readings outside the lock
  private synchronized boolean chargeOrPause(Account account, long bytes) {
    if (tryCharge(account, bytes)) {
      return true;
    } else if (account.brief) {
      add(account, bytes);
      return true;
    } else if (account.heldBytes + bytes > maxReadingBytes) {
      throw new ReadingException(
          "this needs more than the "
              + Sizes.text(maxReadingBytes)
              + " that one reader may hold at once; select less, raise ‹memory-limit›, or read the data directory");
    } else if (patience == null || overdrawn == null || overdrawn.equals(account)) {
      overdrawn = account;
      add(account, bytes);
      return true;
    }
    try {
      wait(WAIT_MILLIS);
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ReadingException("the reading was interrupted while it waited for memory");
    }
  }

  synchronized boolean tryCharge(Account account, long bytes) {
    account.requireOpen();
    // What the overdrawn reading holds leaves the others their share, however slow its client is.
    long apart = overdrawn == null || overdrawn.equals(account) ? 0 : overdrawn.heldBytes;
    boolean fits = heldBytes - apart + bytes <= sharedBytes;
    if (fits) {
      add(account, bytes);
    }
    return fits;
  }

  private void add(Account account, long bytes) {
    account.heldBytes += bytes;
    heldBytes += bytes;
    trimCache();
  }

  /** Takes back at most what the reading holds. */
  synchronized void release(Account account, long bytes) {
    long freed = Math.min(bytes, account.heldBytes);
    account.heldBytes -= freed;
    heldBytes -= freed;
    if (overdrawn != null && (heldBytes <= sharedBytes || overdrawn.heldBytes == 0)) {
      overdrawn = null;
    }
    notifyAll();
  }

  synchronized void close(Account account) {
    release(account, Long.MAX_VALUE);
    accounts.remove(account);
    lastCloseNanos = System.nanoTime();
  }

  synchronized @Nullable Chunk cached(Object key) {
    return cache.get(key);
  }

  synchronized void remember(Object key, Chunk chunk) {
    if (cache.putIfAbsent(key, chunk) == null) {
      cachedBytes += chunk.heapBytes();
      trimCache();
    }
  }

  private void trimCache() {
    long room = Math.max(0, Math.min(maxCacheBytes, sharedBytes - heldBytes));
    for (Iterator<Chunk> oldest = cache.values().iterator(); cachedBytes > room; oldest.remove()) {
      cachedBytes -= oldest.next().heapBytes();
    }
  }
}
