package dev.millrace.journal.directory;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * Writes a file by position, so that what failed can be tried again without a gap or an overlap.
 */
final class FileOutput extends OutputStream {
  /** The JDK writes through a native buffer of the size given, and keeps it. */
  static final int MAX_WRITE = 256 << 10;

  private final Disk disk;
  private final FileChannel channel;
  private final SegmentWriter.Patience patience;
  private long position;

  FileOutput(Disk disk, FileChannel channel, SegmentWriter.Patience patience) {
    this.disk = disk;
    this.channel = channel;
    this.patience = patience;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int at, int length) throws IOException {
    for (int done = 0; done < length; ) {
      ByteBuffer piece =
          ByteBuffer.wrap(bytes, at + done, Math.min(length - done, MAX_WRITE)).slice();
      patience.attempt(() -> disk.write(channel, piece, position + piece.position()));
      position += piece.position();
      done += piece.position();
    }
  }
}
