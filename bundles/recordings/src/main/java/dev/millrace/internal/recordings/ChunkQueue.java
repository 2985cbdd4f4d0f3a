package dev.millrace.internal.recordings;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The chunks that a {@link ChunkChain} has yet to walk. Decompressing takes about as long as the
 * rest of a scan, so in a long one another thread loads the next few chunks meanwhile. For one
 * thread.
 */
final class ChunkQueue {
  /**
   * A long scan would only push everything else out of the cache, so just its last few chunks go
   * there.
   */
  private static final int CACHED_CHUNKS = 4;

  /** Enough work to be worth waking another thread for. */
  private static final long GROUP_BYTES = 1 << 20;

  private final Account account;
  private final Deque<ChunkHandle> handles = new ArrayDeque<>();

  /**
   * The first chunks of the queue, and the task that loads those after them. Each group is charged
   * as a whole.
   */
  private Deque<Chunk> loaded = new ArrayDeque<>();

  private @Nullable ForkJoinTask<Deque<Chunk>> loading;

  /** Whether the first chunk comes before those that are being loaded, and is in no group. */
  private boolean atDirectChunk;

  private long loadedBytes;
  private long loadingBytes;

  ChunkQueue(Account account) {
    this.account = account;
  }

  void add(ChunkHandle chunk) {
    handles.add(chunk);
  }

  int size() {
    return handles.size();
  }

  ChunkHandle last() {
    return handles.getLast();
  }

  /** Loads the first chunk, which stays first until it is removed. */
  Chunk first() {
    if (loaded.isEmpty() && loading != null && !atDirectChunk) {
      loaded = loading.join();
      loadedBytes = loadingBytes;
      loading = null;
    }
    if (loading == null) {
      atDirectChunk = loaded.isEmpty();
      loadAhead(Math.max(1, loaded.size()));
    }
    if (!loaded.isEmpty()) {
      account.touch();
      return loaded.element();
    }
    ChunkHandle first = handles.element();
    boolean passing =
        handles.size() > CACHED_CHUNKS && 2 * first.loadedBytes() < account.bytesPerRun();
    return passing ? first.loadInPassing() : first.load();
  }

  void removeFirst() {
    handles.remove();
    atDirectChunk = false;
    if (loaded.poll() != null && loaded.isEmpty()) {
      account.release(loadedBytes);
    }
  }

  /**
   * Starts loading the chunks after the first {@code skipped} on another thread, if they are small
   * and memory is free.
   */
  private void loadAhead(int skipped) {
    if (handles.size() <= skipped + CACHED_CHUNKS || account.bytesPerRun() < 4 * GROUP_BYTES) {
      return;
    }
    List<ChunkHandle> group = new ArrayList<>();
    long bytes = 0;
    for (Iterator<ChunkHandle> next = handles.stream().skip(skipped).iterator(); next.hasNext(); ) {
      if (!(next.next() instanceof CountedChunk chunk)
          || bytes + chunk.loadedBytes() > GROUP_BYTES) {
        break;
      }
      group.add(chunk.stored());
      bytes += chunk.loadedBytes();
    }
    if (!group.isEmpty() && account.tryCharge(bytes)) {
      loadingBytes = bytes;
      Callable<Deque<Chunk>> load =
          () ->
              group.stream()
                  .map(chunk -> RepeatsWithin.remove(chunk.load()))
                  .collect(Collectors.toCollection(ArrayDeque::new));
      loading = ForkJoinTask.adapt(load).fork();
    }
  }
}
