package dev.millrace.internal.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.RowRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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

  /**
   * A binary heap. Unlike a PriorityQueue, it can replace its least cursor in one step, which is
   * what runs that take turns need.
   */
  private final List<Cursor<T>> started = new ArrayList<>();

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
        push(cursor);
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
            started.isEmpty() ? Long.MAX_VALUE : started.get(0).time,
            unstarted.isEmpty() ? Long.MAX_VALUE : unstarted.element().time);
    int count = cursor.run.skipRising(most, before);
    cursor.time = count == 0 ? cursor.time : cursor.run.time();
    return count;
  }

  private void settle() {
    if (front == null && !started.isEmpty()) {
      Cursor<T> last = started.remove(started.size() - 1);
      front = started.isEmpty() ? last : replaceLeast(last);
    } else if (front != null && !started.isEmpty() && started.get(0).compareTo(front) < 0) {
      front = replaceLeast(front);
    }
  }

  private void push(Cursor<T> cursor) {
    int at = started.size();
    started.add(cursor);
    for (; at > 0 && cursor.compareTo(started.get((at - 1) / 2)) < 0; at = (at - 1) / 2) {
      Collections.swap(started, at, (at - 1) / 2);
    }
  }

  private Cursor<T> replaceLeast(Cursor<T> cursor) {
    Cursor<T> least = started.get(0);
    int at = 0;
    for (int child = 1; child < started.size(); child = 2 * at + 1) {
      if (child + 1 < started.size() && started.get(child + 1).compareTo(started.get(child)) < 0) {
        child++;
      }
      if (cursor.compareTo(started.get(child)) <= 0) {
        break;
      }
      started.set(at, started.get(child));
      at = child;
    }
    started.set(at, cursor);
    return least;
  }
}
