package dev.millrace.sdk;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.RrdReader;
import dev.millrace.store.MemoryStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads .rrd files, for use with {@link dev.millrace.query.DataframeQuery} and {@link
 * dev.millrace.query.Queries}. {@link #load} reads a whole file into memory, and its result needs
 * no closing. {@link #open} leaves the file on disk, so the file may be of any size.
 */
public final class RrdFiles {
  private RrdFiles() {}

  /**
   * Reads a file that has exactly one recording into memory.
   *
   * @throws MillraceException if the file cannot be read, is damaged, or does not have exactly one
   *     recording
   */
  public static StoreView load(Path file) {
    List<StoreView> recordings = loadAll(file);
    if (recordings.size() != 1) {
      throw new InputException(
          file.toString(),
          "it has " + recordings.size() + " recordings instead of one; use loadAll to read them");
    }
    return recordings.get(0);
  }

  /**
   * Opens a file, whose chunks are then loaded as queries need them. A file without a footer has no
   * index of its chunks, and so is read through once first.
   *
   * @throws MillraceException if the file cannot be read or is damaged
   */
  public static OpenFile open(Path file) {
    ByteSource bytes = ByteSource.of(file);
    try {
      try {
        return new OpenFile(bytes, RrdFile.list(bytes, DamagePolicy.STOP, RrdFiles::warn));
      } catch (IOException | RuntimeException e) {
        bytes.close();
        throw e;
      }
    } catch (IOException e) {
      throw new InputException(file.toString(), InputException.describe(e));
    }
  }

  private static void warn(InputException warning) {
    System.getLogger("dev.millrace.sdk").log(System.Logger.Level.WARNING, warning.getMessage());
  }

  /**
   * Reads all the recordings of a file into memory. If the file is cut off, its complete messages
   * are loaded and a warning is logged.
   */
  public static List<StoreView> loadAll(Path file) {
    try (ByteSource bytes = ByteSource.of(file)) {
      return MemoryStore.load(new RrdReader(bytes, RrdFiles::warn)).recordings();
    } catch (IOException e) {
      throw new InputException(file.toString(), InputException.describe(e));
    }
  }
}
