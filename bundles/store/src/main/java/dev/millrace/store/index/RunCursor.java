package dev.millrace.store.index;

import dev.millrace.chunk.Chunk;
import org.jspecify.annotations.Nullable;

/** A place in a run that moves forward. */
final class RunCursor {
  private final AppendList<StoredChunk> chunks;
  private final AppendList<Segment> segments;
  private int index;

  /** The segment's chunk, unless it mixes several. */
  private @Nullable Chunk only;

  /** These three are meaningless once {@link #isDone}. */
  Segment segment;

  int position;
  long key;

  /** Starts at the first row whose key is at least {@code from}. */
  RunCursor(AppendList<StoredChunk> chunks, SortedRun run, long from) {
    this.chunks = chunks;
    this.segments = run.segments();
    index = from == Long.MIN_VALUE ? 0 : Math.max(0, run.segmentAtOrBefore(from - 1));
    segment = segments.get(index);
    only = segment.onlyChunk(chunks);
    skip(from == Long.MIN_VALUE ? 0 : segment.countAtMost(chunks, from - 1));
  }

  boolean isDone() {
    return index == segments.size();
  }

  Chunk chunk() {
    return only != null ? only : segment.chunk(chunks, position);
  }

  int row() {
    return segment.row(position);
  }

  /** Moves on by at most the rest of the segment. */
  void skip(int rows) {
    position += rows;
    if (position == segment.size) {
      if (++index == segments.size()) {
        return;
      }
      segment = segments.get(index);
      only = segment.onlyChunk(chunks);
      position = 0;
    }
    key = segment.keyAt(only, position);
  }
}
