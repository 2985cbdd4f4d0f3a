package dev.millrace.spark.read;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.InputException;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.journal.directory.DirectoryShelf;
import dev.millrace.rrd.RrdFile;
import dev.millrace.spark.RrdSource;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file, up to the length that it had when it was listed, or a hub's data directory. Each task
 * reads a directory's manifest again, so the hub may replace its files while a job runs.
 */
record InputFile(String path, long bytes, boolean isDirectory) implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(RrdSource.class);

  /**
   * An input that is open.
   *
   * @param scanned whether it is a file without a usable footer, which had to be read in full
   * @param file null for a directory
   */
  record Opened(Shelf shelf, boolean scanned, DamagePolicy onDamage, @Nullable HadoopBytes file)
      implements AutoCloseable {
    /**
     * Whether the file system has refused a read. Such a failure must not be skipped as damage: the
     * task has to fail, so that Spark retries it.
     */
    boolean hasFailed() {
      return file != null && file.hasFailed() && !file.isMissing();
    }

    /** Releases the open files. A single file is opened again if a chunk is loaded later. */
    @Override
    public void close() {
      shelf.close();
      if (file != null) {
        file.close();
      }
    }
  }

  /** Lists the input's recordings. Their chunks are loaded later, on demand. */
  Opened open(Configuration hadoop, ReadOptions options) {
    DamagePolicy onDamage =
        DamagePolicy.skip(
            problem -> {
              if (!options.skipDamage()
                  && !(options.skipMissing()
                      && String.valueOf(problem.getMessage()).contains("it is missing"))) {
                throw problem;
              }
              LOG.warn("{}; skipped", problem.getMessage());
            });
    if (isDirectory) {
      return new Opened(
          new DirectoryShelf(new HadoopFolder(path, hadoop), onDamage), false, onDamage, null);
    }
    try (HadoopBytes file = new HadoopBytes(this, hadoop)) {
      return index(file, options.skipDamage() ? onDamage : DamagePolicy.STOP, options);
    }
  }

  private Opened index(HadoopBytes file, DamagePolicy onDamage, ReadOptions options) {
    try {
      Optional<List<ChunkSource>> listed = RrdFile.stores(file, onDamage);
      List<ChunkSource> stores =
          listed.orElseGet(
              () ->
                  RrdFile.scan(file, onDamage, warning -> LOG.warn("{}", warning.getMessage()))
                      .stores());
      return new Opened(
          Shelf.of(stores, Holding.Repeats.POSSIBLE), listed.isEmpty(), onDamage, file);
    } catch (IOException | InputException e) {
      InputException problem =
          e instanceof IOException failure
              ? new InputException(path, InputException.describe(failure))
              : (InputException) e;
      if (file.isMissing() && !options.skipMissing()) {
        throw new InputException(
            path, "it has gone since it was listed; load again, or set ignoreMissingFiles");
      } else if (!file.isMissing() && file.hasFailed()) {
        throw new UncheckedIOException(new IOException(problem.getMessage(), e));
      } else if (!file.isMissing() && !options.skipDamage()) {
        throw problem;
      }
      LOG.warn("{}; skipped the file", problem.getMessage());
      return new Opened(Shelf.of(List.of(), Holding.Repeats.NONE), false, onDamage, file);
    }
  }
}
