package dev.millrace.ingest;

import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.internal.log.Log;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Hands tasks to the active strategy. When the strategy changes, the tasks that it has not begun go
 * to the next one.
 *
 * <p>The active strategy is the configured one. If that is missing or has failed, it is the working
 * strategy that was installed first.
 */
final class Dispatcher {
  /** How long a strategy may run none of its waiting tasks. */
  static final long STALL_MILLIS = 5000;

  private final Log log;

  /** Whoever takes a task out of this set runs it. */
  private final Set<Task> unstarted = ConcurrentHashMap.newKeySet();

  private final AtomicLong begun = new AtomicLong();
  private final AtomicLong ended = new AtomicLong();

  /** The active strategy. Null until there is a task for it, and while no strategy can be used. */
  private volatile StrategySlot.@Nullable Running running;

  private final List<StrategySlot> slots = new ArrayList<>();

  /** Strategies that were replaced while some source was still inside them, perhaps stuck. */
  private final List<StrategySlot.Running> retired = new ArrayList<>();

  private volatile @Nullable String problem;
  private IngestSettings settings;
  private boolean closed;
  private String lastNotice = "";
  private long begunAtLastTick;
  private long stalledMillis;

  Dispatcher(IngestSettings settings, Log log) {
    this.settings = settings;
    this.log = log;
  }

  void dispatch(Task task) {
    // Listed before the strategy is read: a swap in between then finds the task.
    unstarted.add(task);
    StrategySlot.Running current = running;
    if (current == null || !current.schedule(task)) {
      update();
    }
  }

  void run(Task task) {
    if (unstarted.remove(task)) {
      begun.incrementAndGet();
      List<Task> ready = task.execute();
      // List them all before scheduling any, because a strategy may keep this thread once it is
      // handed a task.
      unstarted.addAll(ready);
      ended.incrementAndGet();
      for (Task next : ready) {
        StrategySlot.Running current = running;
        if (current != null && !current.schedule(next)) {
          update();
        }
      }
      if (running == null && !ready.isEmpty()) {
        update();
      }
    }
  }

  void add(IngestStrategy strategy) {
    StrategySlot slot = new StrategySlot(strategy, log);
    change(() -> slots.add(slot));
  }

  void remove(IngestStrategy strategy) {
    change(() -> slots.removeIf(slot -> slot.isFor(strategy)));
  }

  /** Choosing a strategy that was cut off gives it another chance. */
  void configure(IngestSettings changed) {
    change(
        () -> {
          for (StrategySlot slot : slots) {
            if (slot.name.equals(changed.strategy()) && !slot.name.equals(settings.strategy())) {
              slot.forgive();
            }
          }
          settings = changed;
        });
  }

  /** Stops the strategy. From now on, each task runs on the thread that dispatches it. */
  void close() {
    change(() -> closed = true);
  }

  private void change(Runnable change) {
    synchronized (this) {
      change.run();
    }
    update();
  }

  synchronized List<StrategyStatus> statuses() {
    StrategySlot active = wanted();
    return slots.stream()
        .map(
            slot ->
                new StrategyStatus(
                    slot.name, slot.usesWorkers, slot.equals(active), slot.failure()))
        .sorted(Comparator.comparing(StrategyStatus::name))
        .toList();
  }

  /** Says why no strategy is running the tasks, or returns null if all is well. */
  @Nullable String problem() {
    return problem;
  }

  /**
   * Checks for a strategy that runs none of its tasks. It counts ticks instead of reading a clock,
   * so that no strategy is blamed for the time in which the process was suspended.
   */
  void tick(long millis) {
    synchronized (this) {
      StrategySlot.Running current = running;
      retired.removeIf(StrategySlot.Running::evictCallers);
      long started = begun.get();
      boolean idle = started == begunAtLastTick && started == ended.get() && !unstarted.isEmpty();
      begunAtLastTick = started;
      stalledMillis = idle ? stalledMillis + millis : 0;
      problem =
          !closed && wanted() == null
              ? "no ingestion strategy is available"
              : current != null && stalledMillis >= STALL_MILLIS
                  ? "strategy '" + current.slot().name + "' runs none of its tasks"
                  : null;
      if (current == null || stalledMillis < STALL_MILLIS) {
        return;
      }

      if (slots.stream().filter(slot -> slot.failure() == null).count() < 2) {
        notice(
            "strategy '"
                + current.slot().name
                + "' runs none of its tasks and no other is installed, so sources wait");
        return;
      }
      current.cutOff("has run none of its tasks for " + stalledMillis / 1000 + " s");
      stalledMillis = 0;
    }
    // Switch on another thread: the next strategy may hang too, and the watchdog must stay free to
    // notice.
    Faults.daemon(this::update, "millrace-hand-over").start();
  }

  private void update() {
    StrategySlot.Running current;
    boolean runHere;
    do {
      synchronized (this) {
        current = switchStrategy();
        runHere = closed;
      }
    } while (!handOver(current, runHere));
  }

  /**
   * Gives all tasks that have not begun to the strategy. Returns false if it failed or was replaced
   * meanwhile.
   */
  private boolean handOver(StrategySlot.@Nullable Running current, boolean runHere) {
    for (Task task : current != null || runHere ? List.copyOf(unstarted) : List.<Task>of()) {
      if (current == null) {
        task.run();
      } else if (!current.schedule(task)) {
        return false;
      }
    }
    return true;
  }

  private StrategySlot.@Nullable Running switchStrategy() {
    StrategySlot.Running current = running;
    if (current != null && !current.suits(wanted(), settings.workers())) {
      running = null;
      current.close();
      if (!current.evictCallers()) {
        retired.add(current);
      }
    }
    while (running == null && !closed && !unstarted.isEmpty()) {
      StrategySlot wanted = wanted();
      if (wanted == null) {
        notice("no ingestion strategy is available, so sources wait until one is installed");
        break;
      }
      notice(
          wanted.name.equals(settings.strategy())
              ? ""
              : "strategy '"
                  + settings.strategy()
                  + "' is not available, so '"
                  + wanted.name
                  + "' takes over");
      stalledMillis = 0;
      running = wanted.start(settings.workers());
    }
    return running;
  }

  private void notice(String message) {
    if (!message.isEmpty() && !message.equals(lastNotice)) {
      log.warn(message);
    }
    lastNotice = message;
  }

  /** The strategy that should be active. If several have the configured name, the newest wins. */
  private @Nullable StrategySlot wanted() {
    StrategySlot wanted = null;
    for (StrategySlot slot : slots) {
      if (!closed
          && slot.failure() == null
          && (wanted == null || slot.name.equals(settings.strategy()))) {
        wanted = slot;
      }
    }
    return wanted;
  }
}
