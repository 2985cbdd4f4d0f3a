package dev.millrace.cli;

import dev.millrace.chunk.error.MillraceException;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.service.log.LogEntry;
import org.osgi.service.log.LogLevel;
import org.osgi.service.log.LogListener;
import org.osgi.service.log.Logger;

/**
 * Prints the messages that Millrace's bundles write to the OSGi Log service. That service calls the
 * relay on a thread of its own.
 */
final class LogRelay implements LogListener {
  /** The name of the Log service's bundle set. */
  static final String SET = "log";

  private static final String MARK = "millrace-flush";

  private final Semaphore marksPassed = new Semaphore(0);
  private volatile @Nullable Terminal terminal;
  private volatile @Nullable MillraceException failure;
  private volatile boolean showsFailures;

  void showOn(Terminal target) {
    terminal = target;
  }

  /**
   * From now on, prints the error of a component that cannot start. Until now such an error was
   * kept for {@link #failure}, for the command that was starting the component.
   */
  void showFailures() {
    showsFailures = true;
  }

  /** Why a component could not start; null if all could. */
  @Nullable MillraceException failure() {
    return failure;
  }

  @Override
  public void logged(LogEntry entry) {
    Terminal target = terminal;
    if (target == null || !entry.getLoggerName().startsWith("dev.millrace.")) {
      return;
    } else if (entry.getMessage().equals(MARK)) {
      marksPassed.release();
    } else if (entry.getLogLevel() == LogLevel.AUDIT) {
      target.tell(entry.getMessage());
    } else if (entry.getLogLevel() != LogLevel.ERROR) {
      target.warn(entry.getMessage());
    } else if (!showsFailures) {
      failure = new HubException(entry.getMessage(), false);
    } else {
      target.error(entry.getMessage());
    }
  }

  /**
   * Waits until all entries so far have been printed. It logs a marker and waits for that, since
   * entries arrive in order.
   */
  synchronized void flush(Logger log) {
    marksPassed.drainPermits();
    log.audit(MARK);
    try {
      marksPassed.tryAcquire(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
