package dev.millrace.ingest;

import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.TaskScheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Hands tasks to the active strategy, and the ones that it has not begun to its successor. */
final class Dispatcher {
  private final Set<Task> unstarted = ConcurrentHashMap.newKeySet();
  private final List<IngestStrategy> installed = new ArrayList<>();
  private IngestSettings settings;
  private @Nullable IngestStrategy active;
  private int activeWorkers;
  private volatile boolean closed;

  /** Null until there is work for it, and while no strategy is installed. */
  private volatile @Nullable TaskScheduler scheduler;

  Dispatcher(IngestSettings settings) {
    this.settings = settings;
  }

  void dispatch(Task task) {
    // Enlisted before the scheduler is read: a swap in between then finds the task.
    task.enlist(unstarted);
    TaskScheduler current = scheduler;
    if (current != null) {
      current.schedule(task);
    } else {
      update();
    }
  }

  void add(IngestStrategy strategy) {
    synchronized (this) {
      installed.add(strategy);
    }
    update();
  }

  void remove(IngestStrategy strategy) {
    synchronized (this) {
      installed.remove(strategy);
    }
    update();
  }

  void configure(IngestSettings changed) {
    synchronized (this) {
      settings = changed;
    }
    update();
  }

  /** From now on, whoever hands out a task runs it. */
  void close() {
    synchronized (this) {
      closed = true;
    }
    update();
  }

  synchronized List<String> names() {
    SortedSet<String> names = new TreeSet<>();
    for (IngestStrategy strategy : installed) {
      names.add(strategy.name());
    }
    return List.copyOf(names);
  }

  private void update() {
    TaskScheduler current = switchScheduler();
    for (Task task : List.copyOf(unstarted)) {
      if (current != null) {
        current.schedule(task);
      } else if (closed) {
        task.run();
      }
    }
  }

  private synchronized @Nullable TaskScheduler switchScheduler() {
    IngestStrategy wanted = closed ? null : wanted();
    TaskScheduler current = scheduler;
    if (current != null
        && !(Objects.equals(wanted, active) && activeWorkers == settings.workers())) {
      scheduler = null;
      active = null;
      current.close();
    }
    if (scheduler == null && wanted != null && !unstarted.isEmpty()) {
      scheduler = wanted.start(settings.workers());
      active = wanted;
      activeWorkers = settings.workers();
    }
    return scheduler;
  }

  /** The configured strategy, or failing that any. */
  private @Nullable IngestStrategy wanted() {
    for (IngestStrategy strategy : installed) {
      if (strategy.name().equals(settings.strategy())) {
        return strategy;
      }
    }
    return installed.isEmpty() ? null : installed.get(0);
  }
}
