package dev.millrace.journal.directory;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * Replaces the small files of a data directory, each in one step, even when the disk is full.
 *
 * <p>Making room on a full disk begins with a change of the manifest, which needs room itself. So a
 * file of zeros named {@value #SPARE} holds that room. It is shortened when a replacement fails,
 * and filled again straight afterwards. Another program may take the room in between, so the file
 * gives up only what one replacement needs at a time.
 */
final class SmallFiles {
  private static final String SPARE = "spare";
  private static final int MIN_SPARE_BYTES = 64 << 10;
  private static final int BLOCK_BYTES = 4 << 10;

  private final Path directory;
  private final Disk disk;

  /** Guarded by this. */
  private long spareBytes = MIN_SPARE_BYTES;

  SmallFiles(Path directory, Disk disk) {
    this.directory = directory;
    this.disk = disk;
  }

  /** Replaces a file and syncs its content. The caller syncs the directory. */
  synchronized void replace(String name, byte[] content) throws IOException {
    if (2L * content.length > spareBytes) {
      spareBytes = 4L * content.length;
    }
    try {
      while (true) {
        try {
          write(name, content, true);
          return;
        } catch (IOException perhapsFull) {
          // The file's end and its entry in the directory may each take another block.
          if (!giveUpSpare(content.length + 2L * BLOCK_BYTES)) {
            throw perhapsFull;
          }
        }
      }
    } finally {
      fillSpare();
    }
  }

  /** Returns false if no spare room is left. */
  private boolean giveUpSpare(long bytes) throws IOException {
    Path spare = directory.resolve(SPARE);
    long size = spare.toFile().length();
    if (size > 0) {
      try (FileChannel channel = FileChannel.open(spare, WRITE)) {
        channel.truncate(Math.max(0, size - bytes));
      }
    }
    return size > 0;
  }

  /** Replaces a file whose loss does no harm. It is not synced, and never takes the spare room. */
  void replaceUnsynced(String name, byte[] content) throws IOException {
    write(name, content, false);
  }

  private void write(String name, byte[] content, boolean sync) throws IOException {
    Path temporary = directory.resolve(name + ".tmp");
    try {
      try (FileChannel channel = FileChannel.open(temporary, CREATE, WRITE, TRUNCATE_EXISTING)) {
        writeAt(channel, ByteBuffer.wrap(content), 0);
        if (sync) {
          disk.sync(temporary, channel);
        }
      }
      Files.move(temporary, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  /**
   * Makes the spare file as large as it should be, or as large as the disk allows. It writes single
   * blocks, since a disk may refuse the whole of a larger write that would fit in part.
   */
  synchronized void fillSpare() {
    try (FileChannel channel = FileChannel.open(directory.resolve(SPARE), CREATE, WRITE)) {
      while (channel.size() < spareBytes) {
        writeAt(channel, ByteBuffer.allocate(BLOCK_BYTES), channel.size());
      }
    } catch (IOException full) {
      // The next replacement tries again.
    }
  }

  private void writeAt(FileChannel channel, ByteBuffer bytes, long position) throws IOException {
    while (bytes.hasRemaining()) {
      disk.write(channel, bytes, position + bytes.position());
    }
  }
}
