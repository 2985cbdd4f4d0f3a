package dev.millrace.hub;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.internal.health.Health;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Notices when writers wait and nothing is stored, whatever the cause. One thread calls {@link
 * #note} regularly with the pipeline's totals.
 */
final class Standstill implements Health {
  private static final long TOLERATED_SECONDS = 5;

  private IngestStats atLastProgress = IngestStats.NONE;
  private volatile long seconds;

  void note(IngestStats totals) {
    if (totals.bytes() != atLastProgress.bytes()
        || totals.stalledNanos() < atLastProgress.stalledNanos()) {
      atLastProgress = totals;
    }
    seconds = TimeUnit.NANOSECONDS.toSeconds(totals.stalledNanos() - atLastProgress.stalledNanos());
  }

  @Override
  public @Nullable String problem() {
    return seconds < TOLERATED_SECONDS
        ? null
        : "writers have waited for "
            + seconds
            + " s, and nothing was stored; `millrace plugins URL` shows whether a subscriber holds them";
  }
}
