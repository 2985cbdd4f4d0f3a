package dev.millrace.journal;

import dev.millrace.api.store.StoreId;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Plans one pass that sorts segments, which mix stores in order of arrival, into files of one store
 * each. Such a file has each entity's rows together, in large chunks.
 */
final class Regrouping {
  /**
   * A pass waits for so many segments while data keeps arriving, so that its files are not tiny.
   */
  static final int SEGMENTS_PER_PASS = 32;

  /**
   * About what a file takes however little it holds: its footer, its index, and the blocks of both.
   */
  static final long FILE_OVERHEAD_BYTES = 16 << 10;

  /** The segments that the pass replaces. */
  final List<Segment> inputs;

  /** The parts that make up each new file, oldest first. */
  final List<List<Placements.Placed>> outputs = new ArrayList<>();

  private final long fileBytes;
  private final Predicate<Segment> canRewrite;
  private long room;

  /**
   * @param logs the segments to sort, oldest first
   * @param room how many more bytes may be rewritten, to join small files of a store
   * @param isActive whether a store has newer rows than these
   */
  Regrouping(
      List<Segment> logs,
      Placements placements,
      long fileBytes,
      long room,
      Predicate<StoreId> isActive,
      Predicate<Segment> canRewrite) {
    this.canRewrite = canRewrite;
    this.inputs = new ArrayList<>(logs);
    this.fileBytes = fileBytes;
    this.room = room;
    Map<StoreId, List<Placements.Placed>> byStore = new LinkedHashMap<>();
    for (Segment log : logs) {
      log.liveParts()
          .forEach(
              part ->
                  byStore
                      .computeIfAbsent(part.store(), unused -> new ArrayList<>())
                      .add(new Placements.Placed(log, part)));
    }
    byStore.forEach(
        (store, parts) -> {
          int first = outputs.size();
          divide(parts);
          absorb(outputs.get(first), placements.of(store), isActive.test(store));
        });
  }

  private void divide(List<Placements.Placed> parts) {
    long bytes = fileBytes;
    for (Placements.Placed place : parts) {
      if (bytes + place.part().memoryBytes() > fileBytes) {
        outputs.add(new ArrayList<>());
        bytes = 0;
      }
      outputs.get(outputs.size() - 1).add(place);
      bytes += place.part().memoryBytes();
    }
  }

  /**
   * Joins the store's last small files to the front of an output. A store that is still growing
   * takes only those that are smaller than the output, so that its rows are not rewritten over and
   * over.
   */
  private void absorb(List<Placements.Placed> output, List<Placements.Placed> all, boolean active) {
    long bytes = output.stream().mapToLong(place -> place.part().memoryBytes()).sum();
    String oldest = output.get(0).segment().name();
    int before =
        (int) all.stream().takeWhile(place -> !place.segment().name().equals(oldest)).count();
    for (int i = before - 1; i >= 0 && all.get(i).segment().state() == Segment.State.SETTLED; i--) {
      Placements.Placed file = all.get(i);
      long size = file.part().memoryBytes();
      long worthJoining = Math.max(fileBytes / 256, active ? bytes / 2 : bytes * 16);
      if (size > worthJoining
          || bytes + size > fileBytes
          || file.segment().diskBytes() > room
          || !canRewrite.test(file.segment())) {
        return;
      }
      output.add(0, file);
      inputs.add(file.segment());
      bytes += size;
      room -= file.segment().diskBytes();
    }
  }

  /** Whether an output would be a copy of one segment, which can then stay as it is. */
  static boolean isSettled(List<Placements.Placed> output) {
    Segment only = output.get(0).segment();
    return output.size() == 1
        && only.parts().size() == 1
        && (only.state() == Segment.State.COMPACT || only.state() == Segment.State.SETTLED);
  }
}
