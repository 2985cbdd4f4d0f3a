package dev.millrace.api.ingest;

import java.io.IOException;
import java.io.InputStream;

/** A pipe, standard input, or any other stream. */
final class StreamBytes implements ByteSource {
  /** For larger reads the JDK allocates native memory of that size each time. */
  private static final int MAX_READ = 64 * 1024;

  private final String name;
  private final InputStream stream;
  private long next;

  StreamBytes(String name, InputStream stream) {
    this.name = name;
    this.stream = stream;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long size() {
    return -1;
  }

  @Override
  public int read(long position, byte[] target, int at, int length) throws IOException {
    if (position != next) {
      throw new IOException("a stream can only be read in order");
    }
    int count = stream.read(target, at, Math.min(length, MAX_READ));
    next += Math.max(count, 0);
    return count;
  }

  @Override
  public boolean isReady() throws IOException {
    return stream.available() > 0;
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
