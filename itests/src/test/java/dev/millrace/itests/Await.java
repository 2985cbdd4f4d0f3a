package dev.millrace.itests;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Waits for another thread to get somewhere. How long that takes is never what is tested. */
public final class Await {
  private Await() {}

  public static void until(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(45);
    while (!condition.call()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("it never happened");
      }
      Thread.sleep(2);
    }
  }
}
