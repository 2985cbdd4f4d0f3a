package dev.millrace.testkit;

import dev.millrace.api.ingest.ByteSource;
import java.io.IOException;

/** A file in memory, which remembers whether it was closed. */
final class SampleBytes implements ByteSource {
  private final byte[] bytes;
  private final int maxBytesPerRead;
  private volatile boolean closed;

  SampleBytes(byte[] bytes) {
    this(bytes, Integer.MAX_VALUE);
  }

  SampleBytes(byte[] bytes, int maxBytesPerRead) {
    this.bytes = bytes;
    this.maxBytesPerRead = maxBytesPerRead;
  }

  @Override
  public String name() {
    return "sample";
  }

  @Override
  public long size() {
    return bytes.length;
  }

  @Override
  public int read(long position, byte[] target, int at, int length) throws IOException {
    if (position < 0) {
      throw new IOException("the position " + position + " is negative");
    }
    if (position >= bytes.length) {
      return -1;
    }
    int count = Math.min(Math.min(length, maxBytesPerRead), bytes.length - (int) position);
    System.arraycopy(bytes, (int) position, target, at, count);
    return count;
  }

  @Override
  public void close() {
    closed = true;
  }

  boolean isClosed() {
    return closed;
  }
}
