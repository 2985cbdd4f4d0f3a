package dev.millrace.journal;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.log.Log;
import dev.millrace.internal.rrd.Frames;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.directory.SegmentReader;
import dev.millrace.journal.index.Contents;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a data directory in order, however the last hub ended. */
final class Recovery {
  private static final int MAX_NAMED = 20;

  private Recovery() {}

  /** Cuts the torn end off a segment that was open, and names the recordings that were cut off. */
  static void repair(LockedDirectory locked, Log log) throws IOException {
    List<Segment> missing = new ArrayList<>();
    List<StoreId> inOpenSegment = new ArrayList<>();
    for (Segment segment : locked.manifest().segments()) {
      if (segment.state() != Segment.State.OPEN
          && !locked.wasFound(segment)
          && !segment.isEmptied()) {
        missing.add(segment);
      } else if (segment.state() == Segment.State.OPEN) {
        Segment torn = cut(locked, segment, log);
        locked.tidy(
            manifest -> torn == null ? manifest.without(List.of(segment)) : manifest.with(torn));
        Stream.ofNullable(torn)
            .flatMap(found -> found.parts().stream())
            .map(Segment.Part::store)
            .filter(store -> !store.isBlueprint() && !segment.droppedStores().contains(store))
            .forEach(inOpenSegment::add);
      }
    }
    for (Segment segment : missing) {
      log.warn(
          locked.directory.resolve(segment.name())
              + ": the file is gone, and is taken off the manifest; it had "
              + segment.describeContents());
    }
    if (!missing.isEmpty()) {
      locked.tidy(manifest -> manifest.without(missing));
    }
    locked.sweep();
    List<StoreId> cutOff = locked.unfinished().orElse(inOpenSegment);
    if (!cutOff.isEmpty()) {
      String names =
          cutOff.stream().limit(MAX_NAMED).map(String::valueOf).collect(Collectors.joining(", "));
      log.warn(
          locked.directory
              + ": the hub did not stop cleanly. These recordings were cut off, and may lack their last second: "
              + names
              + (cutOff.size() > MAX_NAMED
                  ? ", and " + (cutOff.size() - MAX_NAMED) + " more"
                  : ""));
      locked.noteUnfinished(List.of());
    }
  }

  /** Null if no message is left. */
  private static @Nullable Segment cut(LockedDirectory locked, Segment segment, Log log)
      throws IOException {
    Path file = locked.directory.resolve(segment.name());
    Contents contents = new Contents();
    long sound;
    try (SegmentReader reader = new SegmentReader(ByteSource.of(file.toString(), file), segment)) {
      if (reader.isUnstarted()) {
        return null;
      }
      sound = Frames.scan(reader, DamagePolicy.skip(problem -> {}), warning -> {}, contents::add);
    } catch (NoSuchFileException neverMade) {
      return null;
    }
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      if (channel.size() > sound) {
        log.warn(
            file
                + ": cut off "
                + (channel.size() - sound)
                + " bytes after its last whole message, at byte "
                + sound);
      }
      channel.truncate(sound);
      locked.disk.sync(file, channel);
    }
    return contents.storeCount() == 0
        ? null
        : locked.describe(segment, Segment.State.TORN, contents, sound);
  }

  /** Reports the segments whose files are shorter than they were, which needs no reading. */
  static void checkSizes(LockedDirectory locked, DamagePolicy onDamage) {
    for (Segment segment : locked.manifest().segments()) {
      Path file = locked.directory.resolve(segment.name());
      long size = file.toFile().length();
      if (size < segment.bytes() && !segment.isEmptied()) {
        onDamage.handle(new InputException(file.toString(), "the file was cut short"));
      }
    }
  }
}
