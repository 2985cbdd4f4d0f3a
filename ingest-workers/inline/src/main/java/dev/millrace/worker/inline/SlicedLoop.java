package dev.millrace.worker.inline;

import dev.millrace.api.ingest.IngestTask;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs tasks on a host's event loop, and hands the loop back after each slice of time. */
final class SlicedLoop {
  private final Executor loop;
  private final long sliceNanos;
  private final Deque<IngestTask> tasks = new ArrayDeque<>();
  private boolean posted;
  private boolean closed;

  SlicedLoop(Executor loop, Duration slice) {
    this.loop = loop;
    this.sliceNanos = slice.toNanos();
  }

  /** Queues a task, or returns false if this loop is closed. */
  boolean add(IngestTask task) {
    synchronized (this) {
      if (closed) {
        return false;
      }
      if (task.stage() == IngestTask.Stage.DECODE) {
        tasks.addLast(task);
      } else {
        tasks.addFirst(task);
      }
      if (posted) {
        return true;
      }
      posted = true;
    }
    loop.execute(this::runSlice);
    return true;
  }

  private void runSlice() {
    long start = System.nanoTime();
    for (IngestTask task = next(); task != null; task = next()) {
      task.run();
      if (System.nanoTime() - start >= sliceNanos) {
        loop.execute(this::runSlice);
        return;
      }
    }
  }

  private synchronized @Nullable IngestTask next() {
    posted = !tasks.isEmpty();
    return tasks.poll();
  }

  /** Closes the loop, and returns the tasks that it has not begun. */
  synchronized List<IngestTask> close() {
    closed = true;
    List<IngestTask> left = List.copyOf(tasks);
    tasks.clear();
    return left;
  }
}
