package dev.millrace.journal;

import dev.millrace.chunk.text.Sizes;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.log.Log;
import dev.millrace.journal.directory.LockedDirectory;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How much room the journal has, and whether sources must wait for more. Any thread may use it. */
final class DiskBudget {
  private static final long MAX_SEGMENT_BYTES = 256 << 20;

  /** Left free on the disk, so that the manifest and a checkpoint can still be written. */
  private static final long MAX_RESERVE_BYTES = 256 << 20;

  final long limit;
  final long segmentBytes;

  /** The open segment's index is kept in memory, so a segment also ends at so many chunks. */
  final long segmentChunks;

  /** The most that may wait to be written. */
  final long backlogBytes;

  private final long reserve;
  private final boolean deletes;
  private final LockedDirectory locked;
  private final Log log;
  private volatile Runnable onRoom = () -> {};

  private volatile long openBytes;
  private volatile @Nullable String shortage;
  private volatile @Nullable String failure;
  private volatile long excess;
  private boolean warnedNear;
  private @Nullable String reported;

  DiskBudget(JournalSettings settings, LockedDirectory locked, Log log) {
    this.locked = locked;
    this.log = log;
    limit = settings.diskLimit() > 0 ? settings.diskLimit() : defaultLimit(locked);
    segmentBytes =
        settings.segmentBytes() > 0
            ? settings.segmentBytes()
            : Math.max(
                64 << 10,
                Math.min(MAX_SEGMENT_BYTES, Math.min(limit / 16, settings.memory().limit() / 4)));
    segmentChunks = Math.max(8192, Math.min(1 << 17, settings.memory().limit() >> 13));
    backlogBytes = Math.min(settings.memory().queues() / 4, limit / 8);
    reserve = Math.min(MAX_RESERVE_BYTES, limit / 8);
    deletes = settings.whenFull() == JournalSettings.WhenFull.DROP_OLDEST;
    measure();
  }

  /**
   * Half of the free space, with the journal's own files counted as free. It never shrinks from one
   * start to the next, because another program that fills the disk would then make the hub delete.
   */
  private static long defaultLimit(LockedDirectory locked) {
    long own = locked.manifest().bytes();
    long earlier =
        locked
            .defaultLimit()
            .map(noted -> Math.min(noted, locked.disk.totalBytes(locked.directory) / 2))
            .orElse(own / 2 * 3);
    long limit = Math.max(earlier, (locked.disk.freeBytes(locked.directory) + own) / 2);
    locked.noteDefaultLimit(limit);
    return limit;
  }

  long usedBytes() {
    return locked.manifest().bytes() + openBytes;
  }

  /** The reason why sources of data must wait, or null if they need not. */
  @Nullable String shortage() {
    String failed = failure;
    return failed != null ? failed : shortage;
  }

  /**
   * How much should be deleted to stay under the limit, where that is allowed. A full disk is never
   * a reason.
   */
  long excess() {
    return excess;
  }

  boolean hasRoomFor(long bytes) {
    return locked.disk.freeBytes(locked.directory) > bytes + reserve / 4;
  }

  /** A rewrite that frees room may use all that is left. */
  boolean hasRoomToPurge(long bytes) {
    return locked.disk.freeBytes(locked.directory) > bytes;
  }

  /** Whether writes fail at present. */
  boolean isFailing() {
    return failure != null;
  }

  void setOpenBytes(long bytes) {
    openBytes = bytes;
  }

  /** Called whenever sources need wait no longer. */
  void onRoom(Runnable action) {
    onRoom = action;
  }

  /** Says why writing fails, or with null that it works again. */
  void setFailure(@Nullable String cause) {
    if (!Objects.equals(cause, failure)) {
      failure = cause;
      measure();
      onRoom.run();
    }
  }

  void measure() {
    if (madeRoom()) {
      onRoom.run();
    }
  }

  /** Sources stop short of the limit, since what is on its way still has to be written. */
  private synchronized boolean madeRoom() {
    boolean waited = shortage != null;
    long used = usedBytes();
    long free = locked.disk.freeBytes(locked.directory);
    long room = limit - Math.min(limit / 8, MAX_RESERVE_BYTES) - used;
    shortage =
        free < reserve
            ? "the disk is nearly full"
            : room <= 0 ? "the journal has reached its disk limit of " + Sizes.text(limit) : null;
    excess = deletes ? Math.max(0, used - limit / 4 * 3) : 0;
    if (!warnedNear && used >= limit / 10 * 7) {
      log.warn(
          locked.directory
              + ": the journal has "
              + Sizes.text(used)
              + " of its "
              + Sizes.text(limit)
              + "; "
              + (deletes
                  ? "its oldest segments will be deleted to make room"
                  : "at that limit, writers will wait"));
    }
    warnedNear = used >= limit / 10 * (warnedNear ? 5 : 7);
    report(failure == null && deletes && free >= reserve ? null : shortage());
    return waited && shortage == null;
  }

  private void report(@Nullable String cause) {
    if (!Objects.equals(cause, reported)) {
      log.warn(
          locked.directory
              + ": "
              + (cause == null
                  ? "there is room again, and writers go on"
                  : cause
                      + ", so writers wait until there is room; `millrace drop` deletes a recording"));
    }
    reported = cause;
  }
}
