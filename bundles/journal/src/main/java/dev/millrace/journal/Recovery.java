package dev.millrace.journal;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.log.Log;
import dev.millrace.journal.directory.Catalog;
import dev.millrace.journal.directory.DirectoryReader;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.directory.SegmentReader;
import dev.millrace.journal.directory.Summary;
import dev.millrace.rrd.RrdFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts from what a data directory holds, however the last hub ended. */
final class Recovery {
  private static final int MAX_NAMED = 20;

  private Recovery() {}

  /** Cuts the torn end off a segment that was open, and names the recordings that were cut off. */
  static void repair(Catalog catalog, Log log) throws IOException {
    List<Segment> missing = new ArrayList<>();
    List<StoreId> inOpenSegment = new ArrayList<>();
    for (Segment segment : catalog.manifest().segments()) {
      if (segment.state() != Segment.State.OPEN
          && !segment.isEmptied()
          && Files.notExists(catalog.directory.resolve(segment.name()))) {
        missing.add(segment);
      } else if (segment.state() == Segment.State.OPEN) {
        Segment torn = cut(catalog, segment, log);
        catalog.update(
            manifest ->
                torn == null ? manifest.replacing(List.of(segment), null) : manifest.with(torn));
        Stream.ofNullable(torn)
            .flatMap(found -> found.parts().stream())
            .map(Segment.Part::store)
            .filter(store -> !store.isBlueprint() && !segment.droppedStores().contains(store))
            .forEach(inOpenSegment::add);
      }
    }
    for (Segment segment : missing) {
      log.warn(
          catalog.directory.resolve(segment.name())
              + ": the file is gone, and is taken off the manifest; it had "
              + segment.describeContents());
    }
    if (!missing.isEmpty()) {
      catalog.update(manifest -> manifest.replacing(missing, null));
    }
    catalog.sweep();
    List<StoreId> cutOff = catalog.unfinished().orElse(inOpenSegment);
    if (!cutOff.isEmpty()) {
      String names =
          cutOff.stream().limit(MAX_NAMED).map(String::valueOf).collect(Collectors.joining(", "));
      log.warn(
          catalog.directory
              + ": the hub did not stop cleanly. These recordings were cut off, and may lack their last second: "
              + names
              + (cutOff.size() > MAX_NAMED
                  ? ", and " + (cutOff.size() - MAX_NAMED) + " more"
                  : ""));
      catalog.noteUnfinished(List.of());
    }
  }

  /** Null if no message is left. */
  private static @Nullable Segment cut(Catalog catalog, Segment segment, Log log)
      throws IOException {
    Path file = catalog.directory.resolve(segment.name());
    RrdFile.Scan scan;
    List<InputException> damage = new ArrayList<>();
    try (DirectoryReader reader =
        new DirectoryReader(catalog.directory, List.of(segment), DamagePolicy.STOP)) {
      if (reader.segments().isEmpty()) {
        return null;
      }
      scan = RrdFile.scan(reader.segments().get(0), DamagePolicy.skip(damage::add), warning -> {});
    }
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      if (channel.size() > scan.soundBytes()) {
        log.warn(
            file
                + ": cut off "
                + (channel.size() - scan.soundBytes())
                + " bytes after its last whole message, at byte "
                + scan.soundBytes());
      }
      channel.truncate(scan.soundBytes());
      catalog.disk.sync(file, channel);
    }
    return scan.stores().isEmpty()
        ? null
        : Summary.of(scan.stores(), scan.soundBytes())
            .segment(segment.name(), Segment.State.TORN, scan.soundBytes());
  }

  /** Reports the segments whose files are shorter than they were, which needs no reading. */
  static void checkSizes(Catalog catalog, DamagePolicy onDamage) {
    for (Segment segment : catalog.manifest().segments()) {
      Path file = catalog.directory.resolve(segment.name());
      long size = file.toFile().length();
      if (!segment.isEmptied() && size < segment.bytes()) {
        onDamage.handle(new InputException(file.toString(), "the file was cut short"));
      }
    }
  }

  /**
   * Loads the newest segments, as far back as history reaches in memory, after the {@link
   * LastingState} of all before them.
   */
  static IngestStats load(
      List<SegmentReader> all,
      MemoryBudget memory,
      CommitHook.Attachment target,
      DamagePolicy skip,
      Log log)
      throws InterruptedException {
    List<SegmentReader> segments = new ArrayList<>(all);
    if (segments.removeIf(each -> each.segment.largestBytes() > 2L * memory.message())) {
      log.warn(
          "segments with messages too large for this --memory-limit are not loaded, and stay on disk");
    }
    Set<StoreId> active = new HashSet<>();
    int first = segments.size();
    for (long bytes = 0;
        first > 0
            && bytes < memory.history()
            && segments.get(first - 1).segment.state() != Segment.State.CHECKPOINT; ) {
      Segment recent = segments.get(--first).segment;
      recent.liveParts().forEach(part -> active.add(part.store()));
      bytes += recent.memoryBytes();
    }
    IngestStats stats =
        loadState(
            segments.subList(0, first), new LastingState(memory.lasting(), active), target, skip);
    for (SegmentReader recent : segments.subList(first, segments.size())) {
      stats = stats.plus(target.replay(recent.messages(skip), skip));
    }
    return stats;
  }

  private static IngestStats loadState(
      List<SegmentReader> older,
      LastingState state,
      CommitHook.Attachment target,
      DamagePolicy skip)
      throws InterruptedException {
    state.read(older, skip);
    Deque<Message> messages = new ArrayDeque<>();
    state.drainTo(messages::add);
    return target.replay(
        maxMessages -> {
          List<Message> batch = new ArrayList<>();
          for (long bytes = 0;
              !messages.isEmpty() && batch.size() < maxMessages && bytes < 1 << 20;
              batch.add(messages.remove())) {
            bytes += messages.element() instanceof Message.AddChunk add ? add.chunk().bytes() : 0;
          }
          return batch.isEmpty() ? null : MessageBatch.of(batch);
        },
        skip);
  }
}
