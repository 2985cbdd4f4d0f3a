package dev.millrace.cli.output;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.InputException;
import dev.millrace.chunk.error.MillraceException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A file that is replaced in one step, or not at all. The content goes to a temporary file in the
 * same directory, which is then synced and renamed. A device or pipe is written directly.
 */
public final class OutputFile implements AutoCloseable {
  private final Path name;
  private final Path target;
  private final @Nullable Path temporary;
  private final FileChannel channel;
  private final OutputStream stream;

  /**
   * Opens the file. Call this before doing the work, so that a path that cannot be written fails
   * early.
   */
  public OutputFile(Path name) {
    this.name = name;
    try {
      if (Files.isDirectory(name)) {
        throw new IOException("it is a directory");
      }
      boolean special = Files.exists(name) && !Files.isRegularFile(name);
      target = Files.isRegularFile(name) ? name.toRealPath() : name;
      temporary =
          special
              ? null
              : target.resolveSibling(
                  ".millrace-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
      channel =
          temporary == null
              ? FileChannel.open(target, StandardOpenOption.WRITE)
              : create(temporary, target);
    } catch (IOException e) {
      throw failure(e);
    }
    stream =
        new BufferedOutputStream(
            temporary == null ? Channels.newOutputStream(channel) : new WriteBehind(channel),
            1 << 18);
  }

  private static FileChannel create(Path temporary, Path target) throws IOException {
    FileChannel channel =
        FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    temporary.toFile().deleteOnExit();
    PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    if (old != null && Files.exists(target)) {
      Files.setPosixFilePermissions(temporary, old.readAttributes().permissions());
    }
    return channel;
  }

  /** Writes the whole of a file. */
  @FunctionalInterface
  public interface Content<T> {
    T writeTo(OutputStream out) throws IOException;
  }

  /** Writes the content and puts the file in its place. */
  public <T> T write(Content<T> content) {
    try {
      T result = content.writeTo(stream);
      stream.flush();
      if (temporary != null) {
        channel.force(true);
        channel.close();
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        // The new name outlasts a power cut only once the directory is synced too.
        try (FileChannel directory = FileChannel.open(target.toAbsolutePath().resolveSibling(""))) {
          directory.force(true);
        }
      }
      return result;
    } catch (IOException e) {
      throw failure(e);
    } catch (UncheckedIOException e) {
      throw failure(requireNonNull(e.getCause()));
    }
  }

  private MillraceException failure(IOException cause) {
    return new Failure(name + ": cannot write: " + InputException.describe(cause), cause);
  }

  /** Removes the temporary file, unless {@link #write} has completed. */
  @Override
  public void close() throws IOException {
    channel.close();
    if (temporary != null) {
      Files.deleteIfExists(temporary);
    }
  }

  private static final class Failure extends MillraceException {
    Failure(String message, IOException cause) {
      super(message, cause);
    }
  }
}
