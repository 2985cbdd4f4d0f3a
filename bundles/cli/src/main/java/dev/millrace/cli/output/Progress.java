package dev.millrace.cli.output;

import dev.millrace.internal.text.Units;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** A bar on standard error, if that is a terminal, until it is closed. */
public final class Progress implements AutoCloseable {
  private static final int WIDTH = 24;

  private final Terminal terminal;
  private final CountDownLatch done = new CountDownLatch(1);

  /**
   * Starts drawing.
   *
   * @param total the bytes to read; not above zero if that is unknown
   */
  public Progress(Terminal terminal, long total, LongSupplier bytes, LongSupplier rows) {
    this.terminal = terminal;
    if (terminal.errIsScreen()) {
      Thread thread = new Thread(() -> draw(total, bytes, rows), "millrace-progress");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void draw(long total, LongSupplier bytes, LongSupplier rows) {
    try {
      while (!done.await(100, TimeUnit.MILLISECONDS)) {
        show(line(total, bytes.getAsLong(), rows.getAsLong()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void show(String line) {
    if (done.getCount() > 0) {
      terminal.status(line);
    }
  }

  private static String line(long total, long bytes, long rows) {
    String amounts = Units.bytes(bytes) + ", " + Units.count(rows, "row");
    if (total <= 0) {
      return amounts;
    }
    long percent = Math.min(100, bytes * 100 / total);
    int filled = (int) (percent * WIDTH / 100);
    return "[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + percent + "%  " + amounts;
  }

  @Override
  public synchronized void close() {
    done.countDown();
    terminal.status("");
  }
}
