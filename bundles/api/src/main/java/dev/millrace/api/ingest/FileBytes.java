package dev.millrace.api.ingest;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A regular file. */
record FileBytes(String name, FileChannel channel, @Nullable Path path) implements ByteSource {
  /**
   * The JDK allocates a native buffer as large as the read, and keeps that buffer for the thread.
   */
  private static final int MAX_READ = 256 * 1024;

  @Override
  public long size() throws IOException {
    return channel.size();
  }

  @Override
  public int read(long position, byte[] target, int at, int length) throws IOException {
    return channel.read(ByteBuffer.wrap(target, at, Math.min(length, MAX_READ)), position);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
