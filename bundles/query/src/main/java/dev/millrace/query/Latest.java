package dev.millrace.query;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the last cell of a component that a scan has passed. Until the scan has passed one, the
 * source is asked, once, for the last cell before the scanned range.
 */
final class Latest {
  private final ChunkSource source;
  private final EntityPath entity;
  private final String component;
  private @Nullable CellRef cell;
  private @Nullable Window window;

  /** A range of time that is scanned in one go. Two windows are never the same. */
  static final class Window {
    final String timeline;
    final TimeRange range;

    Window(String timeline, TimeRange range) {
      this.timeline = timeline;
      this.range = range;
    }
  }

  Latest(ChunkSource source, EntityPath entity, String component) {
    this.source = source;
    this.entity = entity;
    this.component = component;
  }

  void set(Window current, @Nullable CellRef passed) {
    window = current;
    cell = passed;
  }

  @Nullable CellRef get(Window current) {
    if (!current.equals(window)) {
      window = current;
      long start = current.range.min();
      cell =
          start == Long.MIN_VALUE
              ? null
              : source.latestCell(entity, component, current.timeline, start - 1);
    }
    return cell;
  }
}
