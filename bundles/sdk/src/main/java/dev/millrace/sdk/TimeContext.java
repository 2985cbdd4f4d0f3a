package dev.millrace.sdk;

import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import java.time.Instant;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One thread's timelines, in order of name, and its times on them. */
final class TimeContext {
  static final TimeContext STATIC = new TimeContext(new Shared(false, false));

  private static final Timeline LOG_TIME = Timeline.timestamp("log_time");
  private static final Timeline LOG_TICK = Timeline.sequence("log_tick");

  /** What the threads of one recording have in common. */
  static final class Shared {
    private final boolean logTime;
    private final boolean logTick;
    private final AtomicLong ticks = new AtomicLong();

    Shared(boolean logTime, boolean logTick) {
      this.logTime = logTime;
      this.logTick = logTick;
    }
  }

  private final Shared shared;

  /** Replaced and never changed, because {@link OpenRows} keeps a reference to it. */
  Timeline[] timelines = {};

  long[] times = {};

  // The positions of log_time and log_tick in the arrays. Negative if one is off, or if the thread
  // has set it itself.
  private int clockAt = -1;
  private int tickAt = -1;

  @SuppressWarnings("ReferenceEquality") // the automatic timelines are those very objects
  private void rebuild(SortedMap<Timeline, Long> all) {
    timelines = all.keySet().toArray(new Timeline[0]);
    times = all.values().stream().mapToLong(Long::longValue).toArray();
    clockAt = -1;
    tickAt = -1;
    for (int i = 0; i < timelines.length; i++) {
      clockAt = timelines[i] == LOG_TIME ? i : clockAt;
      tickAt = timelines[i] == LOG_TICK ? i : tickAt;
    }
  }

  TimeContext(Shared shared) {
    this.shared = shared;
    SortedMap<Timeline, Long> all = new TreeMap<>();
    if (shared.logTime) {
      all.put(LOG_TIME, 0L);
    }
    if (shared.logTick) {
      all.put(LOG_TICK, 0L);
    }
    rebuild(all);
  }

  static long nanos(String timeline, long seconds, int nanos) {
    try {
      return Math.addExact(Math.multiplyExact(seconds, 1_000_000_000L), nanos);
    } catch (ArithmeticException e) {
      throw beyond(timeline);
    }
  }

  static IllegalArgumentException beyond(String timeline) {
    return new IllegalArgumentException(
        "timeline '"
            + timeline
            + "': the time is beyond the range of a timeline, which is 292 years before or after zero");
  }

  static Timeline named(@Nullable String name, TimeType type) {
    if (name == null || name.isEmpty()) {
      throw new IllegalArgumentException("a timeline needs a name");
    }
    return new Timeline(Checks.name("the timeline", name), type);
  }

  void set(String name, TimeType type, long time) {
    if (time == Long.MIN_VALUE) {
      throw beyond(name);
    }
    for (int i = 0; i < timelines.length; i++) {
      if (timelines[i].name().equals(name)) {
        if (timelines[i].type() != type) {
          throw new IllegalArgumentException(
              "timeline '" + name + "' is a " + timelines[i].type() + ", not a " + type);
        } else if (i != clockAt && i != tickAt) {
          times[i] = time;
          return;
        }
      }
    }
    SortedMap<Timeline, Long> all = without(name);
    all.put(named(name, type), time);
    rebuild(all);
  }

  void remove(String name) {
    rebuild(without(name));
  }

  private SortedMap<Timeline, Long> without(String name) {
    SortedMap<Timeline, Long> others = new TreeMap<>();
    for (int i = 0; i < timelines.length; i++) {
      if (!timelines[i].name().equals(name)) {
        others.put(timelines[i], times[i]);
      }
    }
    return others;
  }

  /** Sets the automatic timelines for the row that is being logged. */
  void stamp() {
    if (clockAt >= 0) {
      Instant now = Instant.now();
      times[clockAt] = now.getEpochSecond() * 1_000_000_000L + now.getNano();
    }
    if (tickAt >= 0) {
      times[tickAt] = shared.ticks.getAndIncrement();
    }
  }
}
