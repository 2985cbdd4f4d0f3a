package dev.millrace.worker.perstore;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.TaskScheduler;
import dev.millrace.api.store.StoreId;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Each recording gets a worker of its own, for as long as it has work. */
@Component
public final class PerStoreStrategy implements IngestStrategy {
  private static final long IDLE_SECONDS = 2;

  @Override
  public String name() {
    return "per-store";
  }

  @Override
  public boolean usesWorkers() {
    return false;
  }

  @Override
  public TaskScheduler start(int workers) {
    return new Workers();
  }

  private static final class Workers implements TaskScheduler {
    /**
     * Keeps finished threads for a moment, since recordings go quiet and come back all the time.
     */
    private final ExecutorService threads =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new java.util.concurrent.SynchronousQueue<>(),
            Workers::daemon);

    /** A recording has a queue here exactly while a thread works for it. */
    private final Map<Optional<StoreId>, Queue<IngestTask>> queues = new HashMap<>();

    private static Thread daemon(Runnable work) {
      Thread thread = new Thread(work, "millrace-per-store");
      thread.setDaemon(true);
      return thread;
    }

    @Override
    public synchronized void schedule(IngestTask task) {
      Optional<StoreId> store = Optional.ofNullable(task.store());
      Queue<IngestTask> queue = queues.get(store);
      if (queue == null) {
        threads.execute(() -> work(store));
        queue = new ArrayDeque<>();
        queues.put(store, queue);
      }
      queue.add(task);
    }

    private void work(Optional<StoreId> store) {
      for (IngestTask task = next(store); task != null; task = next(store)) {
        task.run();
      }
    }

    private synchronized @Nullable IngestTask next(Optional<StoreId> store) {
      IngestTask task = requireNonNull(queues.get(store)).poll();
      if (task == null) {
        queues.remove(store);
      }
      return task;
    }

    @Override
    public void close() {
      threads.shutdown();
    }
  }
}
