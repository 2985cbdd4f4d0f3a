package dev.millrace.spark.read;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.InputException;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.directory.SegmentReader;
import dev.millrace.rrd.RrdFile;
import dev.millrace.spark.RrdSource;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file, up to the length that it had when it was listed.
 *
 * @param state in its data directory's manifest; null for any other file
 * @param dropped the recordings in it that its hub has dropped
 */
record InputFile(String path, long bytes, Segment.@Nullable State state, List<RecordingKey> dropped)
    implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(RrdSource.class);

  /**
   * @param scanned whether it has no usable footer, and was read through
   */
  record Contents(List<ChunkSource> recordings, boolean scanned) {}

  /** Lists the chunks, which are loaded from the bytes later. */
  Contents index(HadoopBytes bytes, ReadOptions options) {
    DamagePolicy onDamage =
        options.skipDamage()
            ? DamagePolicy.skip(problem -> LOG.warn("{}; skipped", problem.getMessage()))
            : DamagePolicy.STOP;
    try {
      if (state == null) {
        Optional<List<ChunkSource>> listed = RrdFile.stores(bytes, onDamage);
        return new Contents(
            live(
                listed.orElseGet(
                    () ->
                        RrdFile.scan(
                                bytes, onDamage, warning -> LOG.warn("{}", warning.getMessage()))
                            .stores())),
            listed.isEmpty());
      }
      SegmentReader reader =
          new SegmentReader(
              bytes, new Segment(new Path(path).getName(), state, 0, 0, 0, List.of()));
      boolean scanned = !reader.segment.hasFooter();
      return new Contents(
          scanned && reader.isUnstarted() ? List.of() : live(reader.stores(onDamage)), scanned);
    } catch (IOException | InputException e) {
      InputException problem =
          e instanceof IOException failure
              ? new InputException(path, InputException.describe(failure))
              : (InputException) e;
      // A store that does not answer is no damage: the task has to fail, and be tried again.
      if (bytes.isMissing() ? !options.skipMissing() : bytes.hasFailed() || !options.skipDamage()) {
        throw bytes.isMissing()
            ? new InputException(
                path, "it has gone since it was listed; load again, or set ignoreMissingFiles")
            : problem;
      }
      LOG.warn("{}; skipped the file", problem.getMessage());
      return new Contents(List.of(), false);
    } finally {
      bytes.close();
    }
  }

  private List<ChunkSource> live(List<ChunkSource> stores) {
    return stores.stream()
        .filter(
            store -> !store.id().isBlueprint() && !dropped.contains(RecordingKey.of(store.id())))
        .toList();
  }
}
