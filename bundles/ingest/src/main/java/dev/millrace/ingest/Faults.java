package dev.millrace.ingest;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Helps to call plug-ins, which may throw or hang, and to report their failures. */
public final class Faults {
  private static final int TIMEOUT_SECONDS = 5;

  private Faults() {}

  /**
   * Describes an exception in one line, such as "threw java.lang.ArithmeticException: / by zero (at
   * Alarm.java:12)".
   */
  public static String describe(Throwable thrown) {
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getModuleName() == null && frame.getFileName() != null) {
        return "threw "
            + thrown
            + " (at "
            + frame.getFileName()
            + ":"
            + frame.getLineNumber()
            + ")";
      }
    }
    return "threw " + thrown;
  }

  /**
   * Makes a short call on a new thread, which is abandoned if the call hangs.
   *
   * @throws ExecutionException if the call threw or did not return in time. Its message says which.
   */
  static <T> T guarded(Callable<T> call) throws ExecutionException {
    FutureTask<T> result = new FutureTask<>(call);
    daemon(result, "millrace-plug-in-call").start();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return result.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (ExecutionException e) {
      throw new ExecutionException(describe(requireNonNull(e.getCause())), null);
    } catch (TimeoutException e) {
      result.cancel(true);
      throw new ExecutionException("did not answer within " + TIMEOUT_SECONDS + " s", null);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** A thread that is not started yet, and that will not keep the process alive. */
  public static Thread daemon(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }
}
