package dev.millrace.store.index;

import dev.millrace.chunk.Chunk;
import org.jspecify.annotations.Nullable;

/** A place in a run that moves forward. */
final class RunCursor {
  private final AppendList<StoredChunk> chunks;
  private final AppendList<RunSlice> slices;
  private int index;

  /** The slice's chunk, unless it mixes several. */
  private @Nullable Chunk only;

  /** All keys of the slice, once they have been asked for. */
  private long @Nullable [] keys;

  /** These three are meaningless once {@link #isDone}. */
  RunSlice slice;

  int position;
  long key;

  /** Starts at the first row whose key is at least {@code from}. */
  RunCursor(AppendList<StoredChunk> chunks, SortedRun run, long from) {
    this.chunks = chunks;
    this.slices = run.slices();
    index = from == Long.MIN_VALUE ? 0 : Math.max(0, run.sliceAtOrBefore(from - 1));
    slice = slices.get(index);
    only = slice.onlyChunk(chunks);
    skip(from == Long.MIN_VALUE ? 0 : slice.countAtMost(chunks, from - 1));
  }

  boolean isDone() {
    return index == slices.size();
  }

  Chunk chunk() {
    return only != null ? only : slice.chunk(chunks, position);
  }

  int row() {
    return slice.row(position);
  }

  long[] keys() {
    keys = keys != null ? keys : slice.keys(only);
    return keys;
  }

  /** Moves on by at most the rest of the slice. */
  void skip(int rows) {
    position += rows;
    if (position == slice.size) {
      if (++index == slices.size()) {
        return;
      }
      slice = slices.get(index);
      only = slice.onlyChunk(chunks);
      position = 0;
      keys = null;
    }
    key = keys != null ? keys[position] : slice.keyAt(only, position);
  }

  /**
   * How many of the next rows, up to {@code most}, follow this one in its chunk with keys that rise
   * and stay below a limit.
   */
  int rising(int most, long limit) {
    int count = 0;
    if (only != null && slice.isInOrder()) {
      long[] all = keys();
      for (int at = position + 1;
          count < most && at < all.length && all[at] > all[at - 1] && all[at] < limit;
          at++) {
        count++;
      }
    }
    return count;
  }
}
