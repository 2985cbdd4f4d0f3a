package dev.millrace.internal.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.RowRun;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Walks many runs as one, in order of time and then of row id. A run is started only when its
 * earliest time is reached, so a file's chunks are loaded one after the other.
 */
public final class RowMerge<T> {
  /** A run, standing on a row. */
  public static final class Cursor<T> implements Comparable<Cursor<T>> {
    public final RowRun run;
    public final T owner;
    public long time;

    Cursor(RowRun run, T owner) {
      this.run = run;
      this.owner = owner;
      this.time = run.earliest();
    }

    boolean advance() {
      boolean more = run.next();
      time = more ? run.time() : time;
      return more;
    }

    @Override
    public int compareTo(Cursor<T> other) {
      return time != other.time
          ? Long.compare(time, other.time)
          : run.chunk().compareRowIds(run.row(), other.run.chunk(), other.run.row());
    }
  }

  private final Queue<Cursor<T>> unstarted =
      new PriorityQueue<>((a, b) -> Long.compare(a.time, b.time));
  private final Queue<Cursor<T>> started = new PriorityQueue<>();

  /** Kept out of the heap, so that a run that stays in front costs no heap operations. */
  private @Nullable Cursor<T> front;

  public void add(RowRun run, T owner) {
    unstarted.add(new Cursor<>(run, owner));
  }

  /** The cursor on the first row; null if there are no rows. */
  public @Nullable Cursor<T> first() {
    while (!unstarted.isEmpty() && (front == null || unstarted.element().time <= front.time)) {
      Cursor<T> cursor = unstarted.remove();
      if (cursor.advance()) {
        started.add(cursor);
        settle();
      }
    }
    return front;
  }

  /** Moves past the current row. */
  public @Nullable Cursor<T> next() {
    front = front != null && front.advance() ? front : null;
    settle();
    return first();
  }

  /**
   * Moves the front cursor on within its chunk, by up to so many rows that come before those of all
   * other runs, and says by how many.
   */
  public int skip(int most) {
    Cursor<T> cursor = requireNonNull(front);
    long before =
        Math.min(
            started.isEmpty() ? Long.MAX_VALUE : started.element().time,
            unstarted.isEmpty() ? Long.MAX_VALUE : unstarted.element().time);
    int count = cursor.run.skipRising(most, before);
    cursor.time = count == 0 ? cursor.time : cursor.run.time();
    return count;
  }

  private void settle() {
    if (front == null) {
      front = started.poll();
    } else if (!started.isEmpty() && started.element().compareTo(front) < 0) {
      Cursor<T> behind = front;
      front = started.remove();
      started.add(behind);
    }
  }
}
