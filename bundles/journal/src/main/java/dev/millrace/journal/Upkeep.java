package dev.millrace.journal;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.text.Sizes;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.internal.log.Log;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.journal.directory.Catalog;
import dev.millrace.journal.directory.DirectoryReader;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.directory.SegmentWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The thread that rewrites finished segments: to compact them, to take dropped stores out, and to
 * make a checkpoint of the oldest. Its output is garbage until one change of the manifest swaps it
 * in.
 */
final class Upkeep implements Health {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** So many small neighbours become one. */
  private static final int MERGE = 4;

  private static final int SMALL_CHUNKS = 4000;

  private final JournalSettings settings;
  private final Catalog catalog;
  private final Space space;

  private final DamagedSegments damaged;
  private final Log log;
  private final VitalThread thread =
      new VitalThread("millrace-journal-upkeep", "compacts and trims the journal", this::run);
  private final AtomicLong compactions = new AtomicLong();
  private final AtomicLong deletedSegments = new AtomicLong();

  /** Segments that cannot be merged, because their footer would be too large. */
  private final Set<String> unmergeable = new HashSet<>();

  Upkeep(JournalSettings settings, Catalog catalog, Space space, DamagedSegments damaged, Log log) {
    this.settings = settings;
    this.catalog = catalog;
    this.space = space;

    this.damaged = damaged;
    this.log = log;
  }

  void start() {

    thread.start();
  }

  void wake() {
    thread.wake();
  }

  void stop() {
    thread.retire();
  }

  void join() throws InterruptedException {
    thread.join(Duration.ofSeconds(2));
  }

  @Override
  public @Nullable String problem() {
    return thread.problem();
  }

  long compactions() {
    return compactions.get();
  }

  long deletedSegments() {
    return deletedSegments.get();
  }

  private void run() throws InterruptedException {
    long retryAt = System.nanoTime();
    String reported = "";
    while (!thread.isRetired()) {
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
        if (!thread.isRetired() && !problem.equals(reported)) {
          log.warn(catalog.directory + ": upkeep failed, and will be tried again: " + problem);
        }
        reported = problem;
        retryAt = System.nanoTime() + RETRY_NANOS;
      }
      space.measure();
      thread.pause(worked ? 0 : POLL_NANOS);
    }
  }

  /** False if there is nothing to do. */
  private boolean step() throws IOException {
    List<Segment> finished =
        catalog.manifest().segments().stream()
            .filter(segment -> segment.state() != Segment.State.OPEN)
            .toList();
    List<Segment> emptied = finished.stream().filter(Segment::isEmptied).toList();
    if (!emptied.isEmpty()) {
      // The files go first, since a full disk may have no room for the change of the manifest.
      for (Segment segment : emptied) {
        Files.deleteIfExists(catalog.directory.resolve(segment.name()));
      }
      catalog.update(manifest -> manifest.replacing(emptied, null));
      return true;
    }
    List<Segment> oldest = oldest(finished, space.excess());
    if (!oldest.isEmpty()) {
      checkpoint(oldest);
      return true;
    }
    List<Segment> inputs = toCompact(finished);
    if (inputs.isEmpty()) {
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

  /**
   * The next segments to rewrite. Those that hold dropped stores come first, since they free room.
   */
  private List<Segment> toCompact(List<Segment> finished) {
    Optional<Segment> purgeable =
        finished.stream()
            .filter(segment -> !segment.droppedStores().isEmpty())
            .min(Comparator.comparingLong(Segment::liveBytes));
    if (purgeable.isPresent()) {
      return space.hasRoomToPurge(purgeable.get().liveBytes())
          ? List.of(purgeable.get())
          : List.of();
    }
    List<Segment> untidy = untidy(finished);
    return space.hasRoomFor(untidy.stream().mapToLong(Segment::bytes).sum()) ? untidy : List.of();
  }

  private List<Segment> untidy(List<Segment> finished) {
    int small = 0;
    for (int i = 0; i < finished.size(); i++) {
      Segment segment = finished.get(i);
      Segment.State state = segment.state();
      if (state == Segment.State.TORN || state == Segment.State.FRAGMENTED) {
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
        new DirectoryReader(
            catalog.directory, inputs, must ? damaged.logging() : DamagePolicy.STOP)) {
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
      if (must || !damaged.note(damage)) {
        throw damage;
      }
    }
  }

  private void checkpoint(List<Segment> inputs) throws IOException {
    List<Segment> all = catalog.manifest().segments();
    Set<StoreId> active = new HashSet<>();
    all.subList(inputs.size(), all.size())
        .forEach(segment -> segment.liveParts().forEach(part -> active.add(part.store())));
    LastingState state =
        new LastingState(Math.min(settings.memory().lasting(), space.limit / 4), active);
    Deletion deletion;
    try (DirectoryReader reader =
        new DirectoryReader(catalog.directory, inputs, damaged.logging())) {
      state.read(reader.segments(), damaged.logging());
      deletion = new Deletion(reader.segments());
    }
    Segment checkpoint =
        rewrite(
            inputs,
            "checkpoint-" + catalog.nextNumber() + ".rrd",
            Segment.State.CHECKPOINT,
            state::drainTo);
    deletedSegments.addAndGet(
        inputs.stream().filter(segment -> segment.state() != Segment.State.CHECKPOINT).count());
    for (String clause : deletion.describe(checkpoint)) {
      log.warn(
          catalog.directory
              + ": to stay under the disk limit of "
              + Sizes.text(space.limit)
              + ", "
              + clause);
    }
  }

  private Segment rewrite(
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
            } else if (thread.isRetired()) {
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
      return output;
    }
  }
}
