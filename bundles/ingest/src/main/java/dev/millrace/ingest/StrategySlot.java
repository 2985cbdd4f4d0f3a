package dev.millrace.ingest;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.ingest.TaskScheduler;
import dev.millrace.internal.log.Log;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * An installed strategy. Every call into the strategy goes through this class, which guards against
 * it throwing or hanging.
 */
final class StrategySlot {
  private final IngestStrategy strategy;
  private final Log log;
  private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
  final String name;
  final boolean usesWorkers;

  StrategySlot(IngestStrategy strategy, Log log) {
    this.strategy = strategy;
    this.log = log;
    StrategyStatus said;
    try {
      said =
          Faults.guarded(
              () ->
                  new StrategyStatus(
                      requireNonNull(strategy.name()), strategy.usesWorkers(), false, null));
    } catch (ExecutionException e) {
      said = new StrategyStatus(strategy.getClass().getName(), false, false, e.getMessage());
    }
    name = said.name();
    usesWorkers = said.usesWorkers();
    if (said.failure() != null) {
      fail(said.failure());
    }
  }

  @SuppressWarnings("ReferenceEquality") // its equals is a plug-in's code
  boolean isFor(IngestStrategy other) {
    return strategy == other;
  }

  @Nullable String failure() {
    return failure.get();
  }

  void forgive() {
    failure.set(null);
  }

  private void fail(String problem) {
    if (failure.compareAndSet(null, problem)) {
      log.warn("strategy '" + name + "' " + problem + ", and is cut off");
    }
  }

  /** Starts the strategy, or returns null if that fails. */
  @Nullable Running start(int workers) {
    try {
      return new Running(
          Faults.guarded(() -> requireNonNull(strategy.start(workers), "start() gave null")),
          workers);
    } catch (ExecutionException e) {
      fail(String.valueOf(e.getMessage()));
      return null;
    }
  }

  /** The strategy between its start and its end. */
  final class Running {
    private final TaskScheduler scheduler;
    private final int workers;

    /**
     * The threads that are inside a call to the scheduler. A thread is listed once for each nested
     * call.
     */
    private final List<Thread> callers = new ArrayList<>();

    private final Set<Thread> interrupted = new HashSet<>();
    private volatile boolean closed;

    private Running(TaskScheduler scheduler, int workers) {
      this.scheduler = scheduler;
      this.workers = workers;
    }

    StrategySlot slot() {
      return StrategySlot.this;
    }

    boolean suits(@Nullable StrategySlot wanted, int wantedWorkers) {
      return slot().equals(wanted) && (!usesWorkers || workers == wantedWorkers);
    }

    /** Returns false if the strategy did not take the task, because it is closed or threw. */
    boolean schedule(Task task) {
      Thread caller = Thread.currentThread();
      synchronized (this) {
        if (closed) {
          return false;
        }
        callers.add(caller);
      }
      try {
        scheduler.schedule(task);
        return true;
      } catch (Throwable thrown) {
        // An executor that was shut down refuses tasks, and is right to.
        if (!closed) {
          fail(Faults.describe(thrown));
        }
        return false;
      } finally {
        leave(caller);
      }
    }

    private synchronized void leave(Thread caller) {
      callers.remove(caller);
      if (!interrupted.isEmpty() && interrupted.remove(caller)) {
        Thread.interrupted();
      }
    }

    void cutOff(String problem) {
      fail(problem);
    }

    void close() {
      closed = true;
      try {
        Faults.guarded(
            () -> {
              scheduler.close();
              return true;
            });
      } catch (ExecutionException e) {
        fail(e.getMessage() + " while closing");
      }
    }

    /**
     * Interrupts the threads that still wait inside the closed strategy, and returns whether all
     * have left.
     */
    synchronized boolean evictCallers() {
      for (Thread caller : callers) {
        if (isWaiting(caller) && !caller.isInterrupted()) {
          interrupted.add(caller);
          caller.interrupt();
        }
      }
      return callers.isEmpty();
    }

    private static boolean isWaiting(Thread thread) {
      return thread.getState() == Thread.State.WAITING
          || thread.getState() == Thread.State.TIMED_WAITING;
    }
  }
}
