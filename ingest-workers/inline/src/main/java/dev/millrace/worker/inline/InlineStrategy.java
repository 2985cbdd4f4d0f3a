package dev.millrace.worker.inline;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.TaskScheduler;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.service.component.annotations.Component;

/** Uses no threads: whoever submits a batch does its work. */
@Component
public final class InlineStrategy implements IngestStrategy {
  @Override
  public String name() {
    return "inline";
  }

  @Override
  public TaskScheduler start(int workers) {
    return new Scheduler();
  }

  private static final class Scheduler implements TaskScheduler {
    /**
     * What each thread inside a task has to run next. Running it at once would nest without end.
     */
    private final Map<Thread, Queue<IngestTask>> followUps = new ConcurrentHashMap<>();

    @Override
    public void schedule(IngestTask task) {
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

    @Override
    public void close() {}
  }
}
