package dev.millrace.cli.output;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a file, and has another thread sync what was written, so that the last sync finds
 * little left to do.
 */
final class WriteBehind extends OutputStream {
  private static final int SYNC_BYTES = 8 << 20;

  private final FileChannel channel;
  private final OutputStream out;
  private @Nullable FutureTask<Boolean> sync;
  private long unsynced;

  WriteBehind(FileChannel channel) {
    this.channel = channel;
    this.out = Channels.newOutputStream(channel);
  }

  @Override
  public void write(int value) throws IOException {
    out.write(value);
  }

  @Override
  public void write(byte[] bytes, int at, int length) throws IOException {
    out.write(bytes, at, length);
    unsynced += length;
    if (unsynced >= SYNC_BYTES && (sync == null || sync.isDone())) {
      awaitSync();
      unsynced = 0;
      sync =
          new FutureTask<>(
              () -> {
                channel.force(false);
                return true;
              });
      Thread thread = new Thread(sync, "millrace-sync");
      thread.setDaemon(true);
      thread.start();
    }
  }

  @Override
  public void flush() throws IOException {
    awaitSync();
  }

  /**
   * Waits for the background sync, and throws its failure. The operating system reports a failed
   * write to only one sync, so the final sync would not see it again.
   */
  private void awaitSync() throws IOException {
    try {
      if (sync != null) {
        sync.get();
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
