package dev.millrace.hub;

import dev.millrace.internal.log.Log;
import dev.millrace.internal.text.Ellipsis;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The hub's log of problems. It keeps the last lines for the status, and lets no client flood the
 * output.
 */
final class HubLog implements Log {
  private static final int KEPT = 20;
  private static final int MAX_LINES = 30;
  private static final int MAX_CHARS = 1000;
  private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Log output;
  private final Deque<String> recent = new ArrayDeque<>();

  private long periodStart = System.nanoTime();
  private long lines;

  HubLog(Log output) {
    this.output = output;
  }

  @Override
  public void warn(String message) {
    synchronized (this) {
      if (recent.size() == KEPT) {
        recent.remove();
      }
      recent.add(message);
    }
    output.warn(message);
  }

  /**
   * Logs a problem that a client has caused. Beyond a few lines a second, such problems are only
   * counted.
   */
  void warnOfClient(String message) {
    synchronized (this) {
      if (++lines > MAX_LINES) {
        return;
      }
    }
    warn(Ellipsis.cut(message, MAX_CHARS));
  }

  void tick() {
    long unsaid;
    synchronized (this) {
      if (System.nanoTime() - periodStart < PERIOD_NANOS) {
        return;
      }
      unsaid = lines - MAX_LINES;
      lines = 0;
      periodStart = System.nanoTime();
    }
    if (unsaid > 0) {
      warn(
          unsaid
              + " more problems with clients were not logged; `millrace stats URL` counts refused messages per client");
    }
  }

  synchronized List<String> recent() {
    return List.copyOf(recent);
  }
}
