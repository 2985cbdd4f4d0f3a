package dev.millrace.internal.dataframe;

import dev.millrace.chunk.error.MalformedDataException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns local times into UTC. When summer time ends, clocks show one hour twice. Rows in that hour
 * belong to its first pass until the times jump back. A table is refused if its rows do not reveal
 * which pass is meant.
 */
final class LocalClock implements Clock {
  private static final long SECOND = 1_000_000_000;

  private final ZoneId zone;
  private long minute = Long.MIN_VALUE;
  private long offset;
  private @Nullable ZoneOffsetTransition change;
  private long previous = Long.MIN_VALUE;

  // The repeated hour that the last row was in.
  private @Nullable ZoneOffsetTransition repeated;
  private long firstRow;
  private boolean cameFromBefore;
  private boolean secondPass;

  LocalClock(ZoneId zone) {
    this.zone = zone;
  }

  @Override
  public long adjust(long time, long row) {
    if (Math.floorDiv(time, 60 * SECOND) != minute) {
      minute = Math.floorDiv(time, 60 * SECOND);
      LocalDateTime local = LocalDateTime.ofEpochSecond(60 * minute, 0, ZoneOffset.UTC);
      change = zone.getRules().getTransition(local);
      offset = zone.getRules().getOffset(local).getTotalSeconds() * SECOND;
    }
    if (change != null && change.isGap()) {
      throw new DateTimeException(
          "the clocks of "
              + zone
              + " skip this time, as summer time begins; if the logger's did not, give ‹timezone› "
              + change.getOffsetBefore());
    }
    if (!Objects.equals(change, repeated)) {
      requireClear(false);
      repeated = change;
      firstRow = row;
      cameFromBefore =
          previous != Long.MIN_VALUE && previous < time && time - previous < 3600 * SECOND;
      secondPass = false;
    } else if (change != null) {
      secondPass |= previous - time >= change.getDuration().abs().toNanos() / 2;
    }
    previous = time;
    return Math.subtractExact(
        time,
        change != null && secondPass ? change.getOffsetAfter().getTotalSeconds() * SECOND : offset);
  }

  @Override
  public void finish() {
    requireClear(cameFromBefore);
  }

  private void requireClear(boolean endsInFirstPass) {
    if (repeated != null && !secondPass && !endsInFirstPass) {
      throw new MalformedDataException(
          "row "
              + firstRow
              + ": the clocks of "
              + zone
              + " show this time twice, as summer time ends, and the rows do not show which is meant; give ‹timezone› "
              + repeated.getOffsetBefore()
              + " or ‹timezone› "
              + repeated.getOffsetAfter());
    }
  }
}
