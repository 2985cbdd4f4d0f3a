package dev.millrace.api.ingest;

import dev.millrace.api.store.InputException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** Bytes that can be read by position: a file, an object in a remote store, or a pipe. */
@ConsumerType
public interface ByteSource extends Closeable {
  /** The name of this source in error messages. */
  String name();

  /** The size in bytes; -1 for a stream, which can be read only once and in order. */
  long size() throws IOException;

  /**
   * Reads up to {@code length} bytes, waiting for at least one. A source with a size may be read by
   * several threads at once.
   *
   * @return the number read, or -1 at the end
   */
  int read(long position, byte[] target, int at, int length) throws IOException;

  /**
   * The regular file that holds exactly these bytes, or null if there is none. This is for
   * libraries that can only open a path.
   */
  default @Nullable Path path() {
    return null;
  }

  /**
   * Reads exactly {@code length} bytes, starting at a position.
   *
   * @throws EOFException if the source ends before that many were read
   */
  default byte[] readFully(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    for (int at = 0; at < length; ) {
      int count = read(position + at, bytes, at, length - at);
      if (count < 0) {
        throw new EOFException("the file ends at byte " + (position + at));
      }
      at += count;
    }
    return bytes;
  }

  /** False if a read might block until a sender writes more, as on an empty pipe. */
  default boolean isReady() throws IOException {
    return true;
  }

  /**
   * Opens a file, or a named pipe.
   *
   * @throws InputException if it cannot be opened
   */
  static ByteSource of(Path path) {
    String name = path.toString();
    try {
      if (Files.isDirectory(path)) {
        throw new InputException(name, "this is a directory, not a file");
      }
      return Files.exists(path) && !Files.isRegularFile(path)
          ? of(name, new FileInputStream(path.toFile()))
          : new FileBytes(name, FileChannel.open(path), path);
    } catch (IOException e) {
      throw new InputException(name, InputException.describe(e));
    }
  }

  /**
   * Returns a stream that reads this source from a position on. Closing the stream does not close
   * the source.
   */
  default InputStream stream(long position) {
    return new SourceStream(this, position);
  }

  /** Opens a regular file, which error messages will call {@code name} instead of its path. */
  static ByteSource of(String name, Path file) throws IOException {
    return new FileBytes(name, FileChannel.open(file), null);
  }

  /** Wraps a stream. Closing the source closes the stream. */
  static ByteSource of(String name, InputStream stream) {
    return new StreamBytes(name, stream);
  }
}
