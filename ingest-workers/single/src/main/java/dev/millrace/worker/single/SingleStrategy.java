package dev.millrace.worker.single;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.TaskScheduler;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.osgi.service.component.annotations.Component;

/** One background worker does everything, for all recordings. The pipeline bounds its queue. */
@Component
public final class SingleStrategy implements IngestStrategy {
  @Override
  public String name() {
    return "single";
  }

  @Override
  public boolean usesWorkers() {
    return false;
  }

  @Override
  public TaskScheduler start(int workers) {
    ExecutorService worker =
        Executors.newSingleThreadExecutor(
            work -> {
              Thread thread = new Thread(work, "millrace-single");
              thread.setDaemon(true);
              return thread;
            });
    return new TaskScheduler() {
      @Override
      public void schedule(IngestTask task) {
        worker.execute(task);
      }

      @Override
      public void close() {
        worker.shutdown();
      }
    };
  }
}
