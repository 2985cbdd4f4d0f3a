package dev.millrace.journal;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.internal.log.Log;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.journal.directory.Catalog;
import dev.millrace.journal.directory.DirectoryReader;
import dev.millrace.journal.directory.Manifest;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.directory.SegmentWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The thread that rewrites finished segments: to compact them, to take dropped stores out, and to
 * make a checkpoint of the oldest. Its output is garbage until one change of the manifest swaps it
 * in.
 */
final class Upkeep {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** So many small neighbours become one. */
  private static final int MERGE = 4;

  private static final int SMALL_CHUNKS = 4000;

  private final JournalSettings settings;
  private final Catalog catalog;
  private final Space space;

  private final Log log;
  private final Thread thread = new Thread(this::run, "millrace-journal-upkeep");
  private final AtomicLong compactions = new AtomicLong();
  private final AtomicLong deletedSegments = new AtomicLong();

  /** Segments that cannot be merged, because their footer would be too large. */
  private final Set<String> unmergeable = new HashSet<>();

  private boolean warnedOfCheckpoint;
  private volatile boolean stopped;

  Upkeep(JournalSettings settings, Catalog catalog, Space space, Log log) {
    this.settings = settings;
    this.catalog = catalog;
    this.space = space;

    this.log = log;
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  void wake() {
    LockSupport.unpark(thread);
  }

  void stop() {
    stopped = true;
    wake();
  }

  void join() throws InterruptedException {
    thread.join(2000);
  }

  long compactions() {
    return compactions.get();
  }

  long deletedSegments() {
    return deletedSegments.get();
  }

  private void run() {
    long retryAt = System.nanoTime();
    String reported = "";
    while (!stopped) {
      boolean worked = false;
      try {
        if (System.nanoTime() - retryAt >= 0) {
          try {
            worked = step();
          } finally {
            catalog.sweep();
          }
        }
      } catch (CancellationException abandoned) {
        worked = true;
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        Throwable cause = e instanceof UncheckedIOException unchecked ? unchecked.getCause() : e;
        String problem =
            cause instanceof IOException failure
                ? InputException.describe(failure)
                : String.valueOf(cause);
        if (!stopped && !problem.equals(reported)) {
          log.warn(catalog.directory + ": upkeep failed, and will be tried again: " + problem);
        }
        reported = problem;
        retryAt = System.nanoTime() + RETRY_NANOS;
      }
      space.measure();
      LockSupport.parkNanos(worked ? 0 : POLL_NANOS);
    }
  }

  /** False if there is nothing to do. */
  private boolean step() throws IOException {
    List<Segment> finished =
        catalog.manifest().segments().stream()
            .filter(segment -> segment.state() != Segment.State.OPEN)
            .toList();
    for (Segment segment : finished) {
      if (segment.liveParts().isEmpty()) {
        catalog.update(manifest -> manifest.replacing(List.of(segment), null));
        return true;
      }
    }
    List<Segment> oldest = oldest(finished, space.excess());
    if (!oldest.isEmpty()) {
      checkpoint(oldest);
      return true;
    }
    List<Segment> inputs = toCompact(finished);
    if (inputs.isEmpty() || !space.hasRoomFor(inputs.stream().mapToLong(Segment::bytes).sum())) {
      return false;
    }
    if (inputs.get(0).state() == Segment.State.CHECKPOINT) {
      checkpoint(inputs);
    } else {
      compact(inputs);
    }
    return true;
  }

  /**
   * The checkpoint and the segments after it that come to so many bytes; none if that frees
   * nothing.
   */
  private static List<Segment> oldest(List<Segment> finished, long excess) {
    int count = 0;
    long bytes = 0;
    for (; count < finished.size() && bytes < excess; count++) {
      bytes +=
          finished.get(count).state() == Segment.State.CHECKPOINT ? 0 : finished.get(count).bytes();
    }
    return finished.subList(0, bytes == 0 ? 0 : count);
  }

  private List<Segment> toCompact(List<Segment> finished) {
    int small = 0;
    for (int i = 0; i < finished.size(); i++) {
      Segment segment = finished.get(i);
      Segment.State state = segment.state();
      if (state == Segment.State.TORN
          || state == Segment.State.FRAGMENTED
          || !segment.droppedStores().isEmpty()) {
        return List.of(segment);
      }
      boolean isSmall =
          state == Segment.State.COMPACT
              && segment.chunks() < SMALL_CHUNKS
              && !unmergeable.contains(segment.name())
              && Math.max(segment.bytes(), segment.memoryBytes()) < space.segmentBytes / MERGE;
      small = isSmall ? small + 1 : 0;
      if (small == MERGE) {
        return finished.subList(i + 1 - MERGE, i + 1);
      }
    }
    return List.of();
  }

  /**
   * A damaged segment is kept for its owner to look at, unless a crash or a drop makes that
   * impossible.
   */
  private void compact(List<Segment> inputs) throws IOException {
    Segment first = inputs.get(0);
    boolean must = first.state() == Segment.State.TORN || !first.droppedStores().isEmpty();
    String name =
        first.name().replaceFirst("^(segment-[0-9]+).*", "$1")
            + "-"
            + catalog.nextNumber()
            + ".rrd";
    try (DirectoryReader reader =
        new DirectoryReader(catalog.directory, inputs, must ? skipDamage() : DamagePolicy.STOP)) {
      Set<StoreId> stores =
          reader.summaries().stream().map(StoreSummary::id).collect(Collectors.toSet());
      rewrite(
          inputs,
          name,
          Segment.State.COMPACT,
          output ->
              Excerpt.copyAll(
                  reader.stores(stores, (store, entity) -> true), ChunkLimits.DEFAULT, output));
      compactions.incrementAndGet();
    } catch (InputException damage) {
      log.warn(damage.getMessage() + "; compaction leaves the file as it is");
      Set<String> names =
          inputs.stream()
              .map(Segment::name)
              .filter(input -> String.valueOf(damage.getMessage()).contains(input))
              .collect(Collectors.toSet());
      if (must || names.isEmpty()) {
        throw damage;
      }
      catalog.update(
          manifest ->
              new Manifest(
                  manifest.format(),
                  manifest.nextNumber(),
                  manifest.segments().stream()
                      .map(
                          segment ->
                              names.contains(segment.name())
                                  ? segment.in(Segment.State.DAMAGED)
                                  : segment)
                      .toList(),
                  manifest.garbage()));
    }
  }

  private void checkpoint(List<Segment> inputs) throws IOException {
    List<Segment> all = catalog.manifest().segments();
    Set<StoreId> active = new HashSet<>();
    all.subList(inputs.size(), all.size())
        .forEach(segment -> segment.liveParts().forEach(part -> active.add(part.store())));
    LastingState state =
        new LastingState(Math.min(settings.memory().lasting(), space.limit / 4), active);
    try (DirectoryReader reader = new DirectoryReader(catalog.directory, inputs, skipDamage())) {
      state.read(reader.segments(), skipDamage());
    }
    rewrite(
        inputs,
        "checkpoint-" + catalog.nextNumber() + ".rrd",
        Segment.State.CHECKPOINT,
        state::drainTo);
    deletedSegments.addAndGet(
        inputs.stream().filter(segment -> segment.state() != Segment.State.CHECKPOINT).count());
    if (state.leftOutAny() && !warnedOfCheckpoint) {
      warnedOfCheckpoint = true;
      log.warn(
          catalog.directory
              + ": the checkpoint is full, so the recordings and entities that have been idle longest are deleted whole");
    }
  }

  private DamagePolicy skipDamage() {
    return DamagePolicy.skip(problem -> log.warn(problem.getMessage() + "; it is left out"));
  }

  private void rewrite(
      List<Segment> inputs, String name, Segment.State state, Consumer<Consumer<Message>> content)
      throws IOException {
    catalog.update(manifest -> manifest.withGarbage(name));
    boolean merging = state == Segment.State.COMPACT && inputs.size() > 1;
    try (SegmentWriter writer = new SegmentWriter(catalog, name, SegmentWriter.Patience.NONE)) {
      content.accept(
          message -> {
            if (merging && writer.footerBytes() > 4 * SegmentWriter.MAX_FOOTER_BYTES) {
              inputs.forEach(input -> unmergeable.add(input.name()));
              throw new CancellationException();
            } else if (stopped) {
              throw new CancellationException();
            }
            try {
              writer.write(message);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
      Segment output = writer.finish().in(state);
      catalog.update(manifest -> manifest.replacing(inputs, output));
    }
  }
}
