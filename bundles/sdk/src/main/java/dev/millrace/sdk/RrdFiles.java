package dev.millrace.sdk;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.rrd.RrdReader;
import dev.millrace.store.MemoryStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Opens .rrd files, for {@link dev.millrace.query.DataframeQuery} and {@link
 * dev.millrace.query.Queries}. What it gives is in memory and immutable, and needs no closing.
 */
public final class RrdFiles {
  private RrdFiles() {}

  /**
   * The file's one recording.
   *
   * @throws MillraceException if it cannot be read, is damaged, or has several
   */
  public static StoreView load(Path file) {
    List<StoreView> recordings = loadAll(file);
    if (recordings.size() != 1) {
      throw new InputException(
          file.toString(), "it has " + recordings.size() + " recordings, which loadAll gives");
    }
    return recordings.get(0);
  }

  /**
   * All of its recordings. Of a file that is cut off, they have what is complete, and a warning is
   * logged.
   */
  public static List<StoreView> loadAll(Path file) {
    try (ByteSource bytes = ByteSource.of(file)) {
      return MemoryStore.load(
              new RrdReader(
                  bytes,
                  warning ->
                      System.getLogger("dev.millrace.sdk")
                          .log(System.Logger.Level.WARNING, warning.getMessage())))
          .recordings();
    } catch (IOException e) {
      throw new InputException(file.toString(), InputException.describe(e));
    }
  }
}
