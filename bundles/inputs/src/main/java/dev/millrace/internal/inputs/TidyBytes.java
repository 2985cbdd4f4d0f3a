package dev.millrace.internal.inputs;

import dev.millrace.api.ingest.ByteSource;
import java.io.IOException;

/**
 * A file that requests a full garbage collection whenever garbage has piled up, for a reader that
 * keeps nothing for long. Java's parallel collector puts new arrays into the old generation while
 * another thread is inside the native LZ4 code, and would leave them there until the heap is full.
 * Since so little is alive, a collection takes a few milliseconds.
 */
final class TidyBytes implements ByteSource {
  private static final long SLACK_BYTES = 56 << 20;

  private final ByteSource file;
  private long limit = SLACK_BYTES;

  TidyBytes(ByteSource file) {
    this.file = file;
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public long size() throws IOException {
    return file.size();
  }

  @Override
  public int read(long position, byte[] target, int at, int length) throws IOException {
    tidy();
    return file.read(position, target, at, length);
  }

  private synchronized void tidy() {
    if (usedBytes() > limit) {
      System.gc();
      limit = usedBytes() + Math.max(SLACK_BYTES, usedBytes() / 4);
    }
  }

  private static long usedBytes() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
