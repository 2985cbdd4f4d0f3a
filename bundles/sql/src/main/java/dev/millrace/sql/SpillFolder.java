package dev.millrace.sql;

import dev.millrace.api.store.InputException;
import dev.millrace.query.QueryException;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The folder for one statement's temporary files. It is deleted when it is closed, or when Ctrl-C
 * ends the process first.
 */
final class SpillFolder implements AutoCloseable {
  private final Thread onExit = new Thread(this::abandon, "millrace-sql-exit");
  private @Nullable Path folder;
  private Runnable cancel = () -> {};

  /**
   * Creates the folder, and returns the place in it for DuckDB's files. DuckDB creates that place
   * when it needs it, but not its parent, so it can write nothing once the folder is gone.
   */
  synchronized Path create() {
    try {
      // The hook comes first, so that a process that is already ending makes no folder.
      Runtime.getRuntime().addShutdownHook(onExit);
      folder = Files.createTempDirectory("millrace-sql");
      return folder.resolve("spill");
    } catch (IllegalStateException exiting) {
      throw new QueryException("the statement was interrupted");
    } catch (IOException e) {
      close();
      throw new InputException(
          System.getProperty("java.io.tmpdir", "TMPDIR"), InputException.describe(e));
    }
  }

  /** Says how to stop the statement if the process ends first. */
  synchronized void cancelWith(Runnable cancel) {
    this.cancel = cancel;
  }

  private synchronized void abandon() {
    cancel.run();
    close();
  }

  @Override
  public synchronized void close() {
    if (folder != null) {
      try {
        delete(folder);
      } catch (IOException e) {
        // The statement's answer matters more than a folder that someone else has locked.
      }
    }
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException exiting) {
      // The hook is running already.
    }
  }

  /** Cancelling does not wait, so DuckDB may add files while the others are being deleted. */
  private static void delete(Path path) throws IOException {
    while (true) {
      try {
        Files.deleteIfExists(path);
        return;
      } catch (DirectoryNotEmptyException e) {
        try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
          for (Path child : children) {
            delete(child);
          }
        } catch (NoSuchFileException deletedByDuckDb) {
          return;
        }
      }
    }
  }
}
