package dev.millrace.journal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.journal.Outbox;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps account of what was forwarded. The manifest marks the segments that were forwarded whole,
 * and the file {@value #NOTE} has the gaps of the others, which are the byte ranges that are not
 * confirmed. If a crash loses a change of either, that data is merely sent again, and the other hub
 * stores each row once.
 */
final class JournalOutbox implements Outbox {
  private static final String TARGET = "forward-to.json";
  private static final String NOTE = "forwarded.json";
  private static final int MAX_STRETCHES = 256;

  /**
   * Neighbouring gaps of the open segment are joined only if their times are closer than this, so
   * the reported age of the backlog is exact to this step.
   */
  private static final long AGE_STEP_MILLIS = 10_000;

  private static final long NOTE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private enum Turn {
    LIVE,
    BACKLOG,
    POSTPONED
  }

  /** Bytes of a segment that are not confirmed, and since when they have waited. */
  private record Gap(long from, long to, long since, Turn turn) {
    Gap in(Turn other) {
      return new Gap(from, to, since, other);
    }

    Gap moved(Turn before, Turn after) {
      return turn == before ? in(after) : this;
    }
  }

  /** The gaps, in order, in the part of a segment that has been seen. */
  private record Track(long seen, List<Gap> gaps) {
    /** A note that fails this is ignored, so its segments are sent again. */
    Track {
      if (seen < 0 || gaps.stream().anyMatch(gap -> gap.from < 0)) {
        throw new IllegalArgumentException("a negative position");
      }
    }
  }

  private record Note(Map<String, Track> segments, Map<String, Long> tables) {}

  private final LockedDirectory locked;
  private final Staging staging;
  private final Arrivals arrivals;
  private final Map<String, Long> tables = new HashMap<>();

  /** In the manifest's order, for the segments that it does not mark as forwarded. */
  private Map<String, Track> tracks = new LinkedHashMap<>();

  private @Nullable Placements known;
  private long notedNanos = System.nanoTime() - NOTE_NANOS;
  private boolean changed;
  private @Nullable String target;

  JournalOutbox(LockedDirectory locked, Staging staging, Arrivals arrivals) throws IOException {
    this.locked = locked;
    this.staging = staging;
    this.arrivals = arrivals;
    target = locked.readNote(TARGET, new TypeReference<String>() {}).orElse(null);
    if (target != null) {
      locked
          .readNote(NOTE, new TypeReference<Note>() {})
          .ifPresent(
              note -> {
                tracks.putAll(note.segments);
                tables.putAll(note.tables);
              });
    } else {
      forget();
    }
    discover();
    change(gap -> gap.in(Turn.BACKLOG));
  }

  private void forget() throws IOException {
    if (locked.manifest().segments().stream()
        .flatMap(segment -> segment.parts().stream())
        .anyMatch(part -> part.passage().forwarded())) {
      locked.update(manifest -> manifest.map(segment -> segment.markedForwarded(false)));
    }
    Files.deleteIfExists(locked.directory.resolve(NOTE));
  }

  @Override
  public synchronized boolean continueWith(String hubId) throws IOException {
    if (hubId.equals(target)) {
      return false;
    }
    forget();
    if (target != null) {
      tracks.clear();
      tables.clear();
      known = null;
      discover();
      change(gap -> gap.in(Turn.BACKLOG));
    }
    locked.writeNote(TARGET, hubId, true);
    target = hubId;
    return true;
  }

  /** Adds gaps for the bytes that were written since the last call. */
  private void discover() {
    Placements placements = locked.placements();
    if (!placements.equals(known)) {
      known = placements;
      Map<String, Track> before = tracks;
      tracks = new LinkedHashMap<>();
      for (Segment segment : placements.manifest.segments()) {
        if (!segment.isForwarded()) {
          tracks.put(
              segment.name(),
              before.getOrDefault(segment.name(), new Track(HEADER_BYTES, List.of())));
          if (segment.state() != Segment.State.OPEN) {
            long since =
                segment.liveParts().stream()
                    .mapToLong(part -> arrivals.of(new Placements.Placed(segment, part)))
                    .min()
                    .orElse(0);
            extend(
                segment.name(), segment.bytes(), since, segment.isLog() ? Turn.LIVE : Turn.BACKLOG);
          }
        }
      }
    }
    Staging.Open open = staging.written(placements);
    if (open != null) {
      extend(open.name(), open.readableBytes(), System.currentTimeMillis(), Turn.LIVE);
    }
  }

  /** After a power cut, a segment may be shorter than the note says. */
  private void extend(String name, long end, long since, Turn turn) {
    Track track = requireNonNull(tracks.get(name));
    if (end != track.seen) {
      List<Gap> gaps = new ArrayList<>(track.gaps);
      gaps.add(new Gap(track.seen, end, since, turn));
      tracks.put(
          name,
          new Track(
              end,
              joined(
                  gaps.stream()
                      .map(gap -> new Gap(gap.from, Math.min(gap.to, end), gap.since, gap.turn)),
                  AGE_STEP_MILLIS)));
      changed = true;
    }
  }

  private static List<Gap> joined(Stream<Gap> gaps, long withinMillis) {
    List<Gap> joined = new ArrayList<>();
    gaps.filter(gap -> gap.from < gap.to)
        .forEach(
            gap -> {
              Gap last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
              if (last != null
                  && last.to == gap.from
                  && last.turn == gap.turn
                  && gap.since - last.since < withinMillis) {
                joined.set(joined.size() - 1, new Gap(last.from, gap.to, last.since, last.turn));
              } else {
                joined.add(gap);
              }
            });
    return joined;
  }

  private void change(UnaryOperator<Gap> change) {
    Segment open = requireNonNull(known).open();
    tracks.replaceAll(
        (name, track) ->
            new Track(
                track.seen,
                joined(
                    track.gaps.stream().map(change),
                    open != null && open.name().equals(name) ? AGE_STEP_MILLIS : Long.MAX_VALUE)));
  }

  /** A segment with dropped rows waits until compaction has taken those out. */
  @Override
  public synchronized List<Stretch> pending() {
    discover();
    if (tracks.values().stream().allMatch(track -> track.gaps.isEmpty())) {
      return List.of();
    }
    List<Stretch> stretches = new ArrayList<>();
    for (Segment segment : requireNonNull(known).manifest.segments()) {
      Track track = segment.hasDropped() ? null : tracks.get(segment.name());
      for (Gap gap : track == null ? List.<Gap>of() : track.gaps) {
        if (gap.turn != Turn.POSTPONED) {
          stretches.add(new Stretch(segment.name(), gap.from, gap.to, gap.turn == Turn.LIVE));
        }
      }
    }
    change(gap -> gap.moved(Turn.LIVE, Turn.BACKLOG));
    return stretches.stream()
        .sorted(Comparator.comparing(stretch -> !stretch.live()))
        .limit(MAX_STRETCHES)
        .toList();
  }

  @Override
  public synchronized void demoteLive() {
    discover();
    change(gap -> gap.moved(Turn.LIVE, Turn.BACKLOG));
  }

  @Override
  public @Nullable ByteSource open(Stretch stretch) throws IOException {
    Path file = locked.directory.resolve(stretch.segment());
    try {
      return new StretchBytes(ByteSource.of(file.toString(), file), stretch);
    } catch (NoSuchFileException deleted) {
      return null;
    }
  }

  @Override
  public void delivered(List<Stretch> stretches) throws IOException {
    Set<String> whole = new HashSet<>();
    synchronized (this) {
      stretches.forEach(stretch -> replace(stretch, false));
      Segment open = requireNonNull(known).open();
      tracks.forEach(
          (name, track) -> {
            if (track.gaps.isEmpty() && (open == null || !open.name().equals(name))) {
              whole.add(name);
            }
          });
      if (changed && System.nanoTime() - notedNanos >= NOTE_NANOS) {
        notedNanos = System.nanoTime();
        try {
          locked.writeNote(NOTE, new Note(tracks, tables), false);
          changed = false;
        } catch (IOException full) {
          // Without the note, a restart only sends more again. The marks below are what lets
          // retention make room.
        }
      }
    }
    if (!whole.isEmpty()) {
      locked.update(
          manifest ->
              manifest.map(
                  segment ->
                      whole.contains(segment.name()) ? segment.markedForwarded(true) : segment));
    }
  }

  /** Postpones the gaps within a stretch, or takes them out. */
  private void replace(Stretch stretch, boolean postponed) {
    changed = true;
    tracks.computeIfPresent(
        stretch.segment(),
        (name, track) ->
            new Track(
                track.seen,
                joined(
                    track.gaps.stream()
                        .flatMap(
                            gap ->
                                Stream.of(
                                    new Gap(
                                        gap.from,
                                        Math.min(gap.to, stretch.from()),
                                        gap.since,
                                        gap.turn),
                                    new Gap(
                                        Math.max(gap.from, stretch.from()),
                                        postponed ? Math.min(gap.to, stretch.to()) : 0,
                                        gap.since,
                                        Turn.POSTPONED),
                                    new Gap(
                                        Math.max(gap.from, stretch.to()),
                                        gap.to,
                                        gap.since,
                                        gap.turn))),
                    AGE_STEP_MILLIS)));
  }

  @Override
  public synchronized void postpone(Stretch stretch) {
    replace(stretch, true);
  }

  @Override
  public synchronized void resume() {
    change(gap -> gap.moved(Turn.POSTPONED, Turn.BACKLOG));
  }

  @Override
  public synchronized boolean hasDelivered(String table, long time) {
    return Objects.equals(tables.get(table), time);
  }

  @Override
  public synchronized void delivered(String table, long time) {
    tables.put(table, time);
    changed = true;
  }

  /** Whether rows of a store may still have to be forwarded. */
  synchronized boolean awaits(StoreId store) {
    discover();
    Placements placements = requireNonNull(known);
    Staging.Open open = staging.written(placements);
    return placements.of(store).stream().anyMatch(place -> !place.part().passage().forwarded())
        || (open != null
            && open.contents().has(store)
            && !requireNonNull(tracks.get(open.name())).gaps.isEmpty());
  }

  @Override
  public synchronized Waiting waiting() {
    discover();
    long now = System.currentTimeMillis();
    List<Gap> gaps = tracks.values().stream().flatMap(track -> track.gaps.stream()).toList();
    return new Waiting(
        gaps.stream().mapToLong(gap -> gap.to - gap.from).sum(),
        (now - gaps.stream().mapToLong(Gap::since).reduce(now, Math::min)) / 1000);
  }
}
