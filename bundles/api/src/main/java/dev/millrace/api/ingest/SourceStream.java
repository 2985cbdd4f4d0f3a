package dev.millrace.api.ingest;

import java.io.IOException;
import java.io.InputStream;

/** The stream that {@link ByteSource#stream} returns. */
final class SourceStream extends InputStream {
  private final ByteSource source;
  private long position;

  SourceStream(ByteSource source, long position) {
    this.source = source;
    this.position = position;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] target, int at, int length) throws IOException {
    int count = length == 0 ? 0 : source.read(position, target, at, length);
    position += Math.max(count, 0);
    return count;
  }

  @Override
  public int available() throws IOException {
    long size = source.size();
    return size >= 0
        ? (int) Math.max(0, Math.min(Integer.MAX_VALUE, size - position))
        : source.isReady() ? 1 : 0;
  }
}
