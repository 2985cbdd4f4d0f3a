package dev.millrace.internal.inputs;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Data that a command parks on disk, in {@code java.io.tmpdir}, which the start script sets from
 * TMPDIR. The file loses its name before its first byte is written, so the operating system frees
 * the space when the file is closed or the process ends, even by {@code kill -9}.
 */
public final class TemporaryFile {
  /** Writes the whole of a file. It reports a failure of its own input as an InputException. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private TemporaryFile() {}

  /**
   * Writes a file, and returns it for reading. The caller closes it.
   *
   * @param name what messages call the bytes
   * @throws InputException if the folder cannot take the file
   */
  public static ByteSource write(String name, Content content) {
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      return fill(Files.createTempFile(folder, "millrace-", ".tmp"), name, content);
    } catch (IOException e) {
      throw failure(folder, name, e);
    } catch (UncheckedIOException e) {
      throw failure(folder, name, requireNonNull(e.getCause()));
    }
  }

  private static ByteSource fill(Path file, String name, Content content) throws IOException {
    ByteSource bytes = ByteSource.of(name, file);
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 18)) {
      Files.delete(file);
      content.writeTo(out);
    } catch (IOException | RuntimeException e) {
      bytes.close();
      throw e;
    }
    return bytes;
  }

  private static InputException failure(Path folder, String name, IOException cause) {
    return new InputException(
        folder.toString(),
        "cannot hold a temporary file for "
            + name
            + ": "
            + InputException.describe(cause)
            + "; set TMPDIR to use another folder");
  }
}
