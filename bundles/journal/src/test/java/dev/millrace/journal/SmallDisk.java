package dev.millrace.journal;

import dev.millrace.journal.directory.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A disk of a fixed size, which a directory shares with another program. */
public final class SmallDisk implements Disk {
  private final Path directory;
  private final long capacity;
  private volatile long neighbourBytes;

  public SmallDisk(Path directory, long capacity) {
    this.directory = directory;
    this.capacity = capacity;
  }

  /** The other program takes all that is free now, but for so many bytes. */
  public synchronized void fillUpTo(long freeBytes) {
    neighbourBytes += freeBytes(directory) - freeBytes;
  }

  public void freeNeighbour() {
    neighbourBytes = 0;
  }

  @Override
  public long totalBytes(Path unused) {
    return capacity;
  }

  @Override
  public long freeBytes(Path unused) {
    return Math.max(
        0,
        capacity
            - neighbourBytes
            - Stream.of(directory.toFile().listFiles()).mapToLong(java.io.File::length).sum());
  }

  @Override
  public synchronized void write(FileChannel channel, ByteBuffer bytes, long position)
      throws IOException {
    int room = (int) Math.min(bytes.remaining(), freeBytes(directory));
    if (room == 0) {
      throw new IOException("No space left on device");
    }
    bytes.position(bytes.position() + channel.write(bytes.slice(bytes.position(), room), position));
  }
}
