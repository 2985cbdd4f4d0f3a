package dev.millrace.journal;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.internal.log.Log;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Segment;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The segments in which a reader has met damage. Any thread may use it. */
final class DamagedSegments {
  private final LockedDirectory locked;
  private final Log log;
  private final Set<String> names = ConcurrentHashMap.newKeySet();

  /** Those that were taken for sound until now. */
  private final Set<String> news = ConcurrentHashMap.newKeySet();

  DamagedSegments(LockedDirectory locked, Log log) {
    this.locked = locked;
    this.log = log;
  }

  /** A policy that notes each problem, and then passes it on. */
  DamagePolicy noting(DamagePolicy next) {
    return DamagePolicy.skip(
        problem -> {
          note(problem);
          next.handle(problem);
        });
  }

  /** A policy that notes and logs each problem. */
  DamagePolicy logging() {
    return noting(
        DamagePolicy.skip(problem -> log.warn(problem.getMessage() + "; it is left out")));
  }

  /** Notes the segment that a problem names; false if it names none. */
  boolean note(InputException problem) {
    for (Segment segment : locked.manifest().segments()) {
      if (String.valueOf(problem.getMessage())
          .startsWith(locked.directory.resolve(segment.name()) + ":")) {
        if (names.add(segment.name())) {
          news.add(segment.name());
        }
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
    return segment.isFinished()
        && segment.state() != Segment.State.CHECKPOINT
        && segment.state() != Segment.State.DAMAGED;
  }

  private void mark(String name) {
    try {
      locked.update(
          manifest ->
              manifest
                  .find(name)
                  .filter(DamagedSegments::isPlain)
                  .map(segment -> manifest.with(segment.in(Segment.State.DAMAGED)))
                  .orElse(manifest));
    } catch (IOException e) {
      log.warn(
          locked.directory
              + ": cannot note that "
              + name
              + " is damaged: "
              + InputException.describe(e));
    }
  }

  boolean has(Segment segment) {
    return segment.state() == Segment.State.DAMAGED || names.contains(segment.name());
  }

  /** Whether it has turned out damaged since this was last asked. */
  boolean takeNews(Segment segment) {
    return news.remove(segment.name());
  }
}
