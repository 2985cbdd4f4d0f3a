package dev.millrace.journal;

import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.text.Sizes;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.log.Log;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Deletes the oldest segments to stay under the disk limit: first those that were forwarded, and
 * never a kept recording. For the compactor's thread.
 */
final class Trimmer {
  private final JournalSettings settings;
  private final LockedDirectory locked;
  private final DiskBudget budget;
  private final Staging staging;
  private final Rewriter rewriter;
  private final KeepTags keep;
  private final DamagedSegments damaged;
  private final Log log;
  private final AtomicLong deletedSegments = new AtomicLong();
  private boolean warned;

  Trimmer(
      JournalSettings settings,
      LockedDirectory locked,
      DiskBudget budget,
      Staging staging,
      Rewriter rewriter,
      KeepTags keep,
      DamagedSegments damaged,
      Log log) {
    this.damaged = damaged;
    this.settings = settings;
    this.locked = locked;
    this.budget = budget;
    this.staging = staging;
    this.rewriter = rewriter;
    this.keep = keep;
    this.log = log;
  }

  long deletedSegments() {
    return deletedSegments.get();
  }

  /** False if nothing need be deleted, or nothing may. */
  boolean trim(List<Segment> finished) throws IOException {
    long excess = budget.excess();
    List<Segment> chosen =
        settings.forwarded() ? oldest(finished, Segment::isForwarded, excess) : List.of();
    chosen = chosen.isEmpty() ? oldest(finished, segment -> true, excess) : chosen;
    boolean stuck = chosen.isEmpty() && excess > 0 && budget.shortage() != null;
    if (stuck && !warned) {
      log.warn(
          locked.directory
              + ": "
              + budget.shortage()
              + ", and all that is left is tagged keep=true, so writers wait; `millrace drop` deletes a recording");
    }
    warned = stuck;
    if (!chosen.isEmpty()) {
      checkpoint(chosen);
    }
    return !chosen.isEmpty();
  }

  /**
   * Chooses the checkpoint and enough of the oldest segments to free the excess. The list is empty
   * if no segment may be deleted.
   */
  private List<Segment> oldest(List<Segment> finished, Predicate<Segment> allowed, long excess) {
    Map<StoreId, Boolean> kept = new HashMap<>();
    List<Segment> chosen = new ArrayList<>();
    long bytes = 0;
    for (Segment segment : finished) {
      if (segment.state() == Segment.State.CHECKPOINT) {
        chosen.add(segment);
      } else if (bytes < excess
          && allowed.test(segment)
          && !mustStay(segment, part -> kept.computeIfAbsent(part.store(), keep::has))) {
        chosen.add(segment);
        bytes += segment.diskBytes();
      }
    }
    return bytes == 0 ? List.of() : chosen;
  }

  /** A kept recording cannot be moved out of a damaged segment. */
  private boolean mustStay(Segment segment, Predicate<Segment.Part> isKept) {
    return damaged.has(segment)
        ? segment.liveParts().stream().anyMatch(isKept)
        : segment.liveParts().stream().allMatch(isKept);
  }

  void checkpoint(List<Segment> inputs) throws IOException {
    Placements placements = locked.placements();
    Set<String> names = inputs.stream().map(Segment::name).collect(Collectors.toSet());
    Set<StoreId> active = new HashSet<>(staging.inOpenSegment(placements).keySet());
    placements.manifest.segments().stream()
        .filter(segment -> !names.contains(segment.name()))
        .forEach(segment -> segment.liveParts().forEach(part -> active.add(part.store())));
    List<String> clauses =
        rewriter.checkpoint(
            inputs,
            new LastingState(Math.min(settings.memory().lasting(), budget.limit / 4), active),
            keep::has);
    List<Segment> deleted =
        inputs.stream().filter(segment -> segment.state() != Segment.State.CHECKPOINT).toList();
    deletedSegments.addAndGet(deleted.size());
    String loss =
        !settings.forwarded() || deleted.stream().allMatch(Segment::isForwarded)
            ? ""
            : "; not all of it had been forwarded";
    clauses.forEach(
        clause ->
            log.warn(
                locked.directory
                    + ": to stay under the disk limit of "
                    + Sizes.text(budget.limit)
                    + ", "
                    + clause
                    + loss));
  }
}
