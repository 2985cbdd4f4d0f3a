package dev.millrace.internal.health;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread that must run until its owner retires it. If it ends earlier, whether by an exception,
 * an error, an interrupt or a plain return, it reports that as its {@link #problem}.
 */
public final class VitalThread implements Health {
  /** The thread's loop, which returns once {@link #isRetired} is true. */
  @FunctionalInterface
  public interface Work {
    void run() throws Exception;
  }

  private final Thread thread;
  private volatile boolean retired;
  private volatile @Nullable String problem;

  /**
   * Makes a daemon thread that is not started yet.
   *
   * @param job the thread's task, worded to follow "the thread that", such as "frees memory"
   */
  public VitalThread(String name, String job, Work work) {
    thread = new Thread(() -> run(job, work), name);
    thread.setDaemon(true);
  }

  private void run(String job, Work work) {
    // Set first, because building the full text can fail when memory has run out.
    String stopped = "the thread that " + job + " has stopped";
    try {
      work.run();
      report(stopped);
    } catch (Throwable cause) {
      report(stopped);
      report(stopped + ": " + cause);
    }
  }

  private void report(String text) {
    if (!retired) {
      problem = text;
    }
  }

  public void start() {
    thread.start();
  }

  /** Called by the thread itself. It sleeps until the time has passed or it is woken. */
  public void pause(long nanos) throws InterruptedException {
    LockSupport.parkNanos(nanos);
    if (Thread.interrupted()) {
      throw new InterruptedException("it was interrupted");
    }
  }

  /** Ends the current or the next {@link #pause}. */
  public void wake() {
    LockSupport.unpark(thread);
  }

  /** Asks the thread to end. After this call, its end no longer counts as a problem. */
  public void retire() {
    retired = true;
    wake();
  }

  public boolean isRetired() {
    return retired;
  }

  /** Waits for the thread to end, or for the deadline to pass. */
  public void join(Duration deadline) throws InterruptedException {
    thread.join(deadline.toMillis());
  }

  @Override
  public @Nullable String problem() {
    return problem;
  }
}
