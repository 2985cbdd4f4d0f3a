package dev.millrace.journal;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.log.Log;
import dev.millrace.journal.directory.Catalog;
import dev.millrace.journal.directory.Manifest;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.directory.SegmentReader;
import dev.millrace.journal.directory.Summary;
import dev.millrace.rrd.RrdFile;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The segments in which a reader has met damage, and what can still be read of them. Any thread may
 * use it.
 *
 * <p>The manifest keeps the counts from when a segment was written, because they measure the loss,
 * and because they are right again if the file is restored from a backup. What is left is counted
 * by reading the file, when someone first asks.
 */
final class DamagedSegments {
  private final Catalog catalog;
  private final Log log;
  private final Set<String> names = ConcurrentHashMap.newKeySet();
  private final Map<String, List<Segment.Part>> readable = new ConcurrentHashMap<>();

  DamagedSegments(Catalog catalog, Log log) {
    this.catalog = catalog;
    this.log = log;
    catalog.manifest().segments().stream()
        .filter(segment -> segment.state() == Segment.State.DAMAGED)
        .forEach(segment -> names.add(segment.name()));
  }

  /** A policy that notes each problem, and then passes it on. */
  DamagePolicy noting(Consumer<InputException> listener) {
    return DamagePolicy.skip(
        problem -> {
          note(problem);
          listener.accept(problem);
        });
  }

  /** A policy that notes and logs each problem. */
  DamagePolicy logging() {
    return noting(problem -> log.warn(problem.getMessage() + "; it is left out"));
  }

  /** Notes the segment that a problem names; false if it names none. */
  boolean note(InputException problem) {
    for (Segment segment : catalog.manifest().segments()) {
      if (String.valueOf(problem.getMessage())
          .startsWith(catalog.directory.resolve(segment.name()) + ":")) {
        names.add(segment.name());
        readable.remove(segment.name());
        if (isPlain(segment)) {
          mark(segment.name());
        }
        return true;
      }
    }
    return false;
  }

  /** The other states say how the file is read, and must stay. */
  private static boolean isPlain(Segment segment) {
    return segment.state() == Segment.State.COMPACT || segment.state() == Segment.State.FRAGMENTED;
  }

  private void mark(String name) {
    try {
      catalog.update(
          manifest ->
              manifest
                  .find(name)
                  .filter(DamagedSegments::isPlain)
                  .map(segment -> manifest.with(segment.in(Segment.State.DAMAGED)))
                  .orElse(manifest));
    } catch (IOException e) {
      log.warn(
          catalog.directory
              + ": cannot note that "
              + name
              + " is damaged: "
              + InputException.describe(e));
    }
  }

  /** Whether any segment that is still listed is known to be damaged. */
  boolean any() {
    Manifest manifest = catalog.manifest();
    return names.stream().anyMatch(name -> manifest.find(name).isPresent());
  }

  /** A segment's parts, without the dropped stores and without the rows that damage has taken. */
  List<Segment.Part> readableParts(Segment segment) {
    if (segment.state() == Segment.State.OPEN || !names.contains(segment.name())) {
      return segment.liveParts();
    }
    Set<StoreId> dropped = segment.droppedStores();
    return readable.computeIfAbsent(segment.name(), unused -> count(segment)).stream()
        .filter(part -> !dropped.contains(part.store()))
        .toList();
  }

  /** A store that has lost all its rows stays in the list, so that it can still be dropped. */
  private List<Segment.Part> count(Segment segment) {
    Map<StoreId, Segment.Part> parts = new LinkedHashMap<>();
    segment
        .parts()
        .forEach(
            part ->
                parts.put(part.store(), new Segment.Part(part.store(), 0, 0, Map.of(), 0, false)));
    try (SegmentReader file = new SegmentReader(catalog.directory, segment)) {
      Summary.of(RrdFile.scan(file, DamagePolicy.skip(problem -> {}), warning -> {}).stores(), 0)
          .segment(segment.name(), segment.state(), 0)
          .parts()
          .forEach(part -> parts.put(part.store(), part));
    } catch (IOException | InputException unreadable) {
      // No row of it can be read, which is what the list says already.
    }
    return List.copyOf(parts.values());
  }
}
