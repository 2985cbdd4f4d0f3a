package @package@;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.TaskScheduler;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.osgi.service.component.annotations.Component;

/** Runs tasks on a work-stealing pool. Millrace hands out a task only when it is safe to run. */
@Component
public final class PoolStrategy implements IngestStrategy {
  @Override
  public String name() {
    return "@name@";
  }

  @Override
  public TaskScheduler start(int workers) {
    ExecutorService pool = Executors.newWorkStealingPool(workers);
    return new TaskScheduler() {
      @Override
      public void schedule(IngestTask task) {
        pool.execute(task);
      }

      @Override
      public void close() {
        // A running task must be neither awaited nor interrupted.
        pool.shutdown();
      }
    };
  }
}
