package dev.millrace.testkit;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.TaskScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Each fault that a strategy may have is caught by the check that is meant for it. */
class StrategyContractTest {
  enum Fault {
    NONE,
    NAMELESS,
    LOSES_TASKS,
    WAITS_FOR_MORE,
    NESTS,
    TOO_MANY_THREADS,
    INTERRUPTS,
    AWAITS,
    LEAKS,
    STARTS_ONCE
  }

  @Test
  void catchesABlankName() {
    assertCaught(Fault.NAMELESS, StrategyContract::hasAName, "no name");
  }

  @Test
  void catchesALostTask() {
    assertCaught(
        Fault.LOSES_TASKS, StrategyContract::runsEveryTaskOfEverySource, "some tasks did not run");
  }

  @Test
  void catchesATaskThatWaitsForAnother() {
    assertCaught(
        Fault.WAITS_FOR_MORE,
        StrategyContract::runsATaskThatArrivesAlone,
        "scheduled alone did not run");
  }

  @Test
  void catchesNestedTasks() {
    assertCaught(
        Fault.NESTS, StrategyContract::runsAChainOfTasksWithoutNestingThem, "inside one another");
  }

  @Test
  void catchesTooManyThreads() {
    assertCaught(
        Fault.TOO_MANY_THREADS,
        StrategyContract::keepsToItsNumberOfWorkers,
        "threads ran tasks at once");
  }

  @Test
  void catchesAnInterrupt() {
    assertCaught(
        Fault.INTERRUPTS,
        StrategyContract::closesWithoutAwaitingOrInterruptingARunningTask,
        "interrupted a running task");
  }

  @Test
  void catchesACloseThatWaits() {
    assertCaught(
        Fault.AWAITS,
        StrategyContract::closesWithoutAwaitingOrInterruptingARunningTask,
        "waits for a running task");
  }

  @Test
  void catchesALeakedThread() {
    assertCaught(Fault.LEAKS, StrategyContract::leavesNoThreadBehind, "is alive after close()");
  }

  @Test
  void catchesAPoolThatIsReusedAfterClosing() {
    assertCaught(
        Fault.STARTS_ONCE,
        StrategyContract::startsAgainAfterItWasClosed,
        "RejectedExecutionException");
  }

  private static void assertCaught(
      Fault fault, Checks.Check<StrategyContract> check, String message) {
    Checks.assertTellsApart(check, suite(Fault.NONE), suite(fault), message);
  }

  private static StrategyContract suite(Fault fault) {
    return new StrategyContract() {
      @Override
      protected IngestStrategy newStrategy() {
        return new Pooled(fault);
      }

      /** The wait that these faults cause is endless, so a short one shows the same. */
      @Override
      protected Duration patience() {
        return Set.of(Fault.LOSES_TASKS, Fault.WAITS_FOR_MORE, Fault.AWAITS, Fault.LEAKS)
                .contains(fault)
            ? Duration.ofSeconds(2)
            : super.patience();
      }
    };
  }

  private static final class Pooled implements IngestStrategy {
    private final Fault fault;
    private ExecutorService pool;

    Pooled(Fault fault) {
      this.fault = fault;
    }

    @Override
    public String name() {
      return fault == Fault.NAMELESS ? " " : "pooled";
    }

    @Override
    public TaskScheduler start(int workers) {
      if (pool == null || fault != Fault.STARTS_ONCE) {
        pool = Executors.newFixedThreadPool(fault == Fault.TOO_MANY_THREADS ? 16 : workers);
      }
      return new Scheduler(fault, pool);
    }
  }

  private static final class Scheduler implements TaskScheduler {
    private final Fault fault;
    private final ExecutorService pool;
    private final List<IngestTask> held = new ArrayList<>();

    Scheduler(Fault fault, ExecutorService pool) {
      this.fault = fault;
      this.pool = pool;
    }

    @Override
    public void schedule(IngestTask task) {
      if (fault == Fault.NESTS) {
        task.run();
      } else if (fault == Fault.WAITS_FOR_MORE) {
        held.forEach(pool::execute);
        held.clear();
        held.add(task);
      } else if (fault != Fault.LOSES_TASKS || task.store() != null) {
        pool.execute(task);
      }
    }

    @Override
    public void close() {
      if (fault == Fault.INTERRUPTS) {
        pool.shutdownNow();
      } else if (fault != Fault.LEAKS) {
        pool.shutdown();
      }
      while (fault == Fault.AWAITS && !pool.isTerminated()) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }
}
