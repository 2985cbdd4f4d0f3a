package dev.millrace.worker.partitioned;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.TaskScheduler;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Any worker decodes any batch and fills any partition, so one recording can use every core. */
@Component
public final class PartitionedStrategy implements IngestStrategy {
  @Override
  public String name() {
    return "partitioned";
  }

  @Override
  public TaskScheduler start(int workers) {
    Pool pool = new Pool();
    for (int i = 1; i <= workers; i++) {
      Thread thread = new Thread(pool, "millrace-partitioned-" + i);
      thread.setDaemon(true);
      thread.start();
    }
    return pool;
  }

  private static final class Pool implements TaskScheduler, Runnable {
    private final Queue<IngestTask> decoding = new ArrayDeque<>();
    private final Queue<IngestTask> applying = new ArrayDeque<>();
    private boolean closed;

    @Override
    public synchronized void schedule(IngestTask task) {
      (task.stage() == IngestTask.Stage.DECODE ? decoding : applying).add(task);
      notify();
    }

    @Override
    public void run() {
      try {
        for (IngestTask task = take(); task != null; task = take()) {
          task.run();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    /** Applying goes first, while the decoded batch is still in the processor's cache. */
    private synchronized @Nullable IngestTask take() throws InterruptedException {
      while (!closed && applying.isEmpty() && decoding.isEmpty()) {
        wait();
      }
      return closed ? null : (applying.isEmpty() ? decoding : applying).poll();
    }

    @Override
    public synchronized void close() {
      closed = true;
      notifyAll();
    }
  }
}
