package dev.millrace.internal.journal;

import dev.millrace.internal.ingest.MemoryBudget;
import java.nio.file.Path;
import java.util.Locale;

/**
 * How a journal runs.
 *
 * @param diskLimit in bytes; 0 for half of the free space
 * @param segmentBytes the size at which a segment is closed; 0 for one that suits both limits
 * @param forwarded whether the journal keeps account of what another hub has confirmed
 */
public record JournalSettings(
    Path directory,
    long diskLimit,
    WhenFull whenFull,
    long segmentBytes,
    MemoryBudget memory,
    boolean forwarded) {
  /** For a journal that is not forwarded. */
  public JournalSettings(
      Path directory, long diskLimit, WhenFull whenFull, long segmentBytes, MemoryBudget memory) {
    this(directory, diskLimit, whenFull, segmentBytes, memory, false);
  }

  /** What happens at the disk limit. */
  public enum WhenFull {
    /** Sources wait, and nothing is deleted. */
    WAIT,
    /** The oldest segments go, after a checkpoint of their static data and last values. */
    DROP_OLDEST;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }
}
