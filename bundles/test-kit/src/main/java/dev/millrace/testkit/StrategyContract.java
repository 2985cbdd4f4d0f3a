package dev.millrace.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.TaskScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What every {@link IngestStrategy} must do. Extend this class in a test, and implement {@link
 * #newStrategy}.
 *
 * <p>The suite takes the place of the ingestion pipeline. It schedules tasks of its own, from
 * several threads and from within other tasks, and watches where and whether they run.
 */
@Timeout(120)
public abstract class StrategyContract {
  private static final int MAX_NESTING = 100;

  /** The threads that stand for data sources. A strategy may run tasks on them. */
  private final Set<Thread> sources = ConcurrentHashMap.newKeySet();

  /** Returns a new instance of the strategy. */
  protected abstract IngestStrategy newStrategy();

  /** How long the suite waits for another thread before it concludes that the wait is endless. */
  protected Duration patience() {
    return Duration.ofSeconds(30);
  }

  /** Users choose a strategy by its name, on the command line or in a configuration. */
  @Test
  public void hasAName() {
    String name = newStrategy().name();
    assertTrue(name != null && !name.isBlank(), "the strategy has no name");
    assertEquals(name, newStrategy().name(), "two instances have different names");
  }

  /** Several sources schedule at once, and no stage or recording may be left out. */
  @Test
  public void runsEveryTaskOfEverySource() throws Exception {
    for (int workers : new int[] {1, 3}) {
      try (TaskScheduler scheduler = newStrategy().start(workers)) {
        runTasks(scheduler, 3, 2000, () -> {});
      }
    }
  }

  /** A quiet source sends one message and waits, so its task must not wait for more to arrive. */
  @Test
  public void runsATaskThatArrivesAlone() throws Exception {
    try (TaskScheduler scheduler = newStrategy().start(2)) {
      for (int number = 0; number < 200; number++) {
        CountDownLatch done = new CountDownLatch(1);
        scheduler.schedule(new ProbeTask(number, done::countDown));
        await(done, "a task that was scheduled alone did not run");
      }
    }
  }

  /**
   * Each task schedules the next one for as long as data flows. A strategy that runs the next task
   * inside the call to {@code schedule} would therefore overflow the stack.
   */
  @Test
  public void runsAChainOfTasksWithoutNestingThem() throws Exception {
    try (TaskScheduler scheduler = newStrategy().start(1)) {
      Chain chain = new Chain(scheduler);
      Future<?> source = onSource(() -> chain.schedule(10 * MAX_NESTING));
      await(chain.ended, "a task that was scheduled from within another task did not run");
      join(source, "schedule() did not return");
      assertFalse(chain.nested, "tasks run inside one another, which would overflow the stack");
    }
  }

  private static final class Chain {
    final CountDownLatch ended = new CountDownLatch(1);
    volatile boolean nested;
    private final Map<Thread, Integer> depths = new ConcurrentHashMap<>();
    private final TaskScheduler scheduler;

    Chain(TaskScheduler scheduler) {
      this.scheduler = scheduler;
    }

    void schedule(int tasksLeft) {
      scheduler.schedule(new ProbeTask(tasksLeft, () -> step(tasksLeft)));
    }

    private void step(int tasksLeft) {
      if (depths.merge(Thread.currentThread(), 1, Integer::sum) > MAX_NESTING) {
        nested = true;
      }
      if (tasksLeft == 0 || nested) {
        ended.countDown();
      } else {
        schedule(tasksLeft - 1);
      }
      depths.merge(Thread.currentThread(), -1, Integer::sum);
    }
  }

  /** This does not apply to a strategy whose {@link IngestStrategy#usesWorkers} is false. */
  @Test
  public void keepsToItsNumberOfWorkers() throws Exception {
    assumeTrue(newStrategy().usesWorkers(), "the strategy ignores the number of workers");
    for (int workers : new int[] {1, 2}) {
      Set<Thread> busy = ConcurrentHashMap.newKeySet();
      AtomicInteger most = new AtomicInteger();
      Runnable work =
          () -> {
            if (!sources.contains(Thread.currentThread())) {
              busy.add(Thread.currentThread());
              most.accumulateAndGet(busy.size(), Math::max);
              // The pause gives any further thread the chance to begin a task meanwhile.
              LockSupport.parkNanos(3_000_000);
              busy.remove(Thread.currentThread());
            }
          };
      try (TaskScheduler scheduler = newStrategy().start(workers)) {
        runTasks(scheduler, 2, 50, work);
      }
      assertTrue(
          most.get() <= workers, most + " threads ran tasks at once, with workers = " + workers);
    }
  }

  /**
   * The pipeline closes a scheduler while data flows, and a running task must finish its commit.
   */
  @Test
  public void closesWithoutAwaitingOrInterruptingARunningTask() throws Exception {
    CountDownLatch begun = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
    Runnable work =
        () -> {
          begun.countDown();
          try {
            release.await();
            interrupted.complete(Thread.currentThread().isInterrupted());
          } catch (InterruptedException e) {
            interrupted.complete(true);
          }
        };
    TaskScheduler scheduler = newStrategy().start(2);
    Future<?> source = onSource(() -> scheduler.schedule(new ProbeTask(0, work)));
    try {
      await(begun, "the task did not run");
      join(onSource(scheduler::close), "close() waits for a running task");
    } finally {
      release.countDown();
    }
    join(source, "schedule() did not return");
    join(interrupted, "the running task did not finish");
    assertFalse(interrupted.get(), "close() interrupted a running task");
  }

  /** A thread that outlived its scheduler would keep an uninstalled bundle in memory. */
  @Test
  public void leavesNoThreadBehind() throws Exception {
    Set<Thread> used = ConcurrentHashMap.newKeySet();
    try (TaskScheduler scheduler = newStrategy().start(3)) {
      runTasks(scheduler, 2, 500, () -> used.add(Thread.currentThread()));
    }
    used.removeAll(sources);
    used.removeIf(StrategyContract::belongsToTheCommonPool);
    for (Thread thread : used) {
      thread.join(patience().toMillis());
      assertFalse(thread.isAlive(), "the thread '" + thread.getName() + "' is alive after close()");
    }
  }

  private static boolean belongsToTheCommonPool(Thread thread) {
    return thread instanceof ForkJoinWorkerThread worker
        && worker.getPool().equals(ForkJoinPool.commonPool());
  }

  /** The same instance is started again whenever a user returns to it or changes the workers. */
  @Test
  public void startsAgainAfterItWasClosed() throws Exception {
    IngestStrategy strategy = newStrategy();
    for (int workers = 1; workers <= 3; workers++) {
      try (TaskScheduler scheduler = strategy.start(workers)) {
        runTasks(scheduler, 1, 100, () -> {});
      }
    }
  }

  private void runTasks(TaskScheduler scheduler, int sourceCount, int tasksPerSource, Runnable work)
      throws InterruptedException {
    CountDownLatch done = new CountDownLatch(sourceCount * tasksPerSource);
    Runnable counted =
        () -> {
          work.run();
          done.countDown();
        };
    List<Future<?>> running = new ArrayList<>();
    for (int i = 0; i < sourceCount; i++) {
      running.add(
          onSource(
              () -> {
                for (int number = 0; number < tasksPerSource; number++) {
                  scheduler.schedule(new ProbeTask(number, counted));
                }
              }));
    }
    for (Future<?> source : running) {
      join(source, "schedule() did not return");
    }
    await(done, "some tasks did not run");
  }

  private Future<?> onSource(Runnable action) {
    FutureTask<?> result = new FutureTask<>(action, true);
    Thread thread = new Thread(result, "test-kit-source");
    thread.setDaemon(true);
    sources.add(thread);
    thread.start();
    return result;
  }

  private void await(CountDownLatch latch, String problem) throws InterruptedException {
    assertTrue(latch.await(patience().toMillis(), TimeUnit.MILLISECONDS), problem);
  }

  private void join(Future<?> call, String problem) throws InterruptedException {
    try {
      call.get(patience().toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new AssertionError(problem, e);
    } catch (ExecutionException e) {
      throw new AssertionError("the scheduler threw " + e.getCause(), e);
    }
  }
}
