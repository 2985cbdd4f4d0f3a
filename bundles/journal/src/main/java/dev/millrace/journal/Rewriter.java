package dev.millrace.journal;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Lease;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.directory.SegmentWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Replaces segments by new files. The manifest lists the new files as garbage until one change
 * swaps them in, so a crash at any point leaves either the old files or the new. For the
 * compactor's thread.
 */
final class Rewriter {
  private final LockedDirectory locked;
  private final SegmentFiles files;
  private final DamagedSegments damaged;
  private final Arrivals arrivals;
  private final MemoryBudget memory;
  private final BooleanSupplier cancelled;
  private final Map<String, Boolean> rewritable = new HashMap<>();

  Rewriter(
      LockedDirectory locked,
      SegmentFiles files,
      DamagedSegments damaged,
      Arrivals arrivals,
      MemoryBudget memory,
      BooleanSupplier cancelled) {
    this.locked = locked;
    this.files = files;
    this.damaged = damaged;
    this.memory = memory;
    this.arrivals = arrivals;
    this.cancelled = cancelled;
  }

  /**
   * Whether every chunk of a segment fits in memory. Any other segment stays as it is until the
   * limit is raised.
   */
  boolean canRewrite(Segment segment) {
    return rewritable.computeIfAbsent(
        segment.name(),
        unused ->
            segment.liveParts().stream()
                .map(part -> new Placements.Placed(segment, part))
                .allMatch(
                    place -> {
                      ChunkSource part =
                          files.part(place, new PlainLease(DamagePolicy.skip(problem -> {})));
                      return LargeChunks.without(place, part, memory).equals(part);
                    }));
  }

  /** Carries out a pass. */
  void regroup(Regrouping pass) throws IOException {
    List<String> names =
        pass.outputs.stream()
            .map(
                output ->
                    Regrouping.isSettled(output)
                        ? output.get(0).segment().name()
                        : "recording-" + locked.nextNumber() + ".rrd")
            .toList();
    reserve(names.stream().filter(name -> name.startsWith("recording-")).toList());
    Map<String, List<Segment>> written = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      List<Placements.Placed> output = pass.outputs.get(i);
      Segment last = output.get(output.size() - 1).segment();
      Segment file = Regrouping.isSettled(output) ? last : copy(names.get(i), List.of(output));
      written
          .computeIfAbsent(last.name(), unused -> new ArrayList<>())
          .add(file.in(Segment.State.SETTLED));
    }
    swap(pass.inputs, written);
  }

  /** Rewrites each segment in its place, with large chunks and without its dropped rows. */
  void compact(List<Segment> inputs) throws IOException {
    List<String> names =
        inputs.stream().map(unused -> "segment-" + locked.nextNumber() + ".rrd").toList();
    reserve(names);
    Map<String, List<Segment>> outputs = new HashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      Segment input = inputs.get(i);
      Segment output =
          copy(
              names.get(i),
              input.liveParts().stream()
                  .map(part -> List.of(new Placements.Placed(input, part)))
                  .toList());
      // A recording's own file needs no sorting, and sorting it would rewrite the manifest again.
      boolean settled = input.state() == Segment.State.SETTLED;
      outputs.put(
          input.name(),
          List.of(output.in(settled ? Segment.State.SETTLED : Segment.State.COMPACT)));
    }
    swap(inputs, outputs);
  }

  /**
   * Replaces the oldest segments by their static data and last values, and says what that has
   * deleted. A recording that is to be kept moves to a file of its own instead.
   */
  List<String> checkpoint(List<Segment> inputs, LastingState state, Predicate<StoreId> isKept)
      throws IOException {
    Set<StoreId> kept =
        inputs.stream()
            .flatMap(segment -> segment.liveParts().stream())
            .map(Segment.Part::store)
            .distinct()
            .filter(isKept)
            .collect(Collectors.toSet());
    Predicate<Placements.Placed> moves =
        place ->
            place.segment().state() != Segment.State.CHECKPOINT
                && kept.contains(place.part().store());
    List<Placements.Placed> moving = new ArrayList<>();
    state.spare(kept);
    Deletion deletion = new Deletion();
    Map<StoreId, List<Placements.Placed>> sources = new HashMap<>();
    Lease quiet = new PlainLease(DamagePolicy.skip(problem -> {}));
    for (Segment segment : inputs) {
      for (Segment.Part part : segment.liveParts()) {
        Placements.Placed place = new Placements.Placed(segment, part);
        if (moves.test(place)) {
          moving.add(place);
          continue;
        }
        deletion.add(place, files.part(place, quiet));
        sources.computeIfAbsent(part.store(), unused -> new ArrayList<>()).add(place);
      }
    }
    state.read(
        inputs,
        moves.negate(),
        place ->
            LargeChunks.without(
                place, files.part(place, new PlainLease(damaged.logging())), memory));
    String name = "checkpoint-" + locked.nextNumber() + ".rrd";
    reserve(List.of(name));
    Map<StoreId, Horizon> lost = new HashMap<>();
    Segment written =
        write(
            name,
            output ->
                state.drainTo(
                    message -> {
                      if (!(message instanceof Message.RaiseHorizon raise)) {
                        output.accept(message);
                      } else if (!raise.store().isBlueprint()) {
                        lost.put(raise.store(), raise.horizon());
                      }
                    }));
    Segment checkpoint =
        written
            .in(Segment.State.CHECKPOINT)
            .inheriting(
                inputs.stream().anyMatch(Segment::mayRepeat),
                store -> Placements.rank(requireNonNull(sources.get(store))),
                store -> lost.getOrDefault(store, Horizon.NONE))
            .passing(part -> arrivals.joined(requireNonNull(sources.get(part.store()))));
    Map<String, List<Segment>> outputs = new HashMap<>();
    outputs.put(inputs.get(0).name(), new ArrayList<>(List.of(checkpoint)));
    for (Placements.Placed place : moving) {
      String own = "recording-" + locked.nextNumber() + ".rrd";
      reserve(List.of(own));
      outputs
          .computeIfAbsent(place.segment().name(), unused -> new ArrayList<>())
          .add(copy(own, List.of(List.of(place))).in(Segment.State.SETTLED));
    }
    if (sources.keySet().stream().anyMatch(store -> !kept.contains(store) && isKept.test(store))) {
      throw new CancellationException("a recording was tagged meanwhile");
    }
    swap(inputs, outputs);
    return deletion.describe(checkpoint);
  }

  private void reserve(List<String> names) throws IOException {
    if (!names.isEmpty()) {
      locked.update(manifest -> manifest.withGarbage(names));
    }
  }

  private void swap(List<Segment> inputs, Map<String, List<Segment>> outputs) throws IOException {
    inputs.forEach(input -> rewritable.remove(input.name()));
    locked.disk.syncDirectory(locked.directory);
    locked.update(manifest -> manifest.replacing(inputs, outputs));
  }

  /**
   * Writes one file from the given parts of each store. If those are all of a store's parts, the
   * file is known to have no repeated cell.
   */
  private Segment copy(String name, List<List<Placements.Placed>> stores) throws IOException {
    Map<StoreId, Long> ranks = new HashMap<>();
    Map<StoreId, Segment.Passage> passages = new HashMap<>();
    boolean mayRepeat = false;
    for (List<Placements.Placed> places : stores) {
      StoreId store = places.get(0).part().store();
      ranks.put(store, Placements.rank(places));
      passages.put(store, arrivals.joined(places));
      mayRepeat |=
          places.stream().anyMatch(place -> place.segment().mayRepeat())
              && locked.placements().of(store).size() > places.size();
    }
    return write(name, output -> stores.forEach(places -> copy(places, output)))
        .inheriting(mayRepeat, store -> requireNonNull(ranks.get(store)), store -> Horizon.NONE)
        .passing(part -> requireNonNull(passages.get(part.store())));
  }

  private void copy(List<Placements.Placed> places, Consumer<Message> output) {
    Holding holding =
        Placements.holding(
            places,
            places.stream()
                .map(place -> files.part(place, new PlainLease(policyFor(place.segment()))))
                .toList());
    try (Reading merged =
        MergedRecordings.merge(
            holding.parts(), holding.repeats(), ReadingMemory.about(memory.limit() / 64))) {
      Excerpt.copyAll(List.of(merged), ChunkLimits.DEFAULT, output);
    }
  }

  /**
   * A damaged segment is kept for its owner to look at, unless a crash or a drop makes that
   * impossible.
   */
  private DamagePolicy policyFor(Segment segment) {
    boolean mustGo = segment.state() == Segment.State.TORN || segment.hasDropped();
    return mustGo ? damaged.logging() : DamagePolicy.STOP;
  }

  private Segment write(String name, Consumer<Consumer<Message>> content) throws IOException {
    try (SegmentWriter writer = new SegmentWriter(locked, name, SegmentWriter.Patience.NONE)) {
      content.accept(
          message -> {
            if (cancelled.getAsBoolean()) {
              throw new CancellationException();
            }
            try {
              writer.write(message);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
      return writer.finish();
    }
  }
}
