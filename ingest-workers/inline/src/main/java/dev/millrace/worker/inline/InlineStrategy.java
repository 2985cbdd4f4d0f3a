package dev.millrace.worker.inline;

import dev.millrace.api.ingest.EventLoopIngestion;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.TaskScheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/**
 * A strategy without threads of its own. The thread that submits a batch does the work, unless the
 * host program has supplied an event loop.
 */
@Component
public final class InlineStrategy implements IngestStrategy, EventLoopIngestion {
  /**
   * The tasks that each thread must run after its current one. Running them at once would nest
   * calls without bound.
   */
  private final Map<Thread, Queue<IngestTask>> followUps = new ConcurrentHashMap<>();

  private volatile @Nullable SlicedLoop loop;

  @Override
  public String name() {
    return "inline";
  }

  @Override
  public boolean usesWorkers() {
    return false;
  }

  @Override
  public TaskScheduler start(int workers) {
    return new TaskScheduler() {
      @Override
      public void schedule(IngestTask task) {
        place(task);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void runOn(Executor executor, Duration slice) {
    replaceLoop(new SlicedLoop(executor, slice));
  }

  @Override
  public void leaveLoop() {
    replaceLoop(null);
  }

  private void replaceLoop(@Nullable SlicedLoop next) {
    SlicedLoop old;
    synchronized (this) {
      old = loop;
      loop = next;
    }
    if (old != null) {
      old.close().forEach(this::place);
    }
  }

  private void place(IngestTask task) {
    for (SlicedLoop current = loop; current != null; current = loop) {
      if (current.add(task)) {
        return;
      }
    }
    runHere(task);
  }

  private void runHere(IngestTask task) {
    Thread caller = Thread.currentThread();
    Queue<IngestTask> queue = followUps.get(caller);
    if (queue != null) {
      queue.add(task);
      return;
    }
    queue = new ArrayDeque<>();
    followUps.put(caller, queue);
    try {
      for (IngestTask next = task; next != null; next = queue.poll()) {
        next.run();
      }
    } finally {
      followUps.remove(caller);
    }
  }
}
