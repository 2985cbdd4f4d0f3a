package dev.millrace.console;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.internal.text.Ellipsis;
import dev.millrace.subscriber.series.LogText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts the lines of a text log that pass a filter, and finds one page of them in order of time.
 *
 * <p>A log may have millions of lines, so the search does not keep or sort them all. The first pass
 * notes only the count and the earliest and latest line of each block of rows. Those bounds show
 * which blocks can hold lines of a page, and {@link #page} reads only these blocks again.
 */
final class LogSearch {
  private static final int BLOCK_ROWS = 256;
  private static final int MAX_LEVELS = 32;
  private static final int MAX_LEVEL_CHARS = 60;

  /** About the heap that one block or one hit takes, with its positions. */
  private static final int BLOCK_BYTES = 200;

  private static final int HIT_BYTES = 100;

  /**
   * The lines that the user wants to see.
   *
   * @param axis null for a recording without timelines
   * @param zoomed whether the user chose the range. If so, lines without a time are left out.
   * @param level null for all levels
   * @param text a line must contain this, in any case
   */
  record Filter(@Nullable Axis axis, boolean zoomed, @Nullable String level, String text) {
    Filter {
      text = text.toLowerCase(Locale.ROOT);
    }
  }

  /** A line's place in the log's order: by time and then row id, with timeless lines last. */
  record Position(boolean timeless, long time, RowId row) implements Comparable<Position> {
    @Override
    public int compareTo(Position other) {
      return timeless != other.timeless
          ? Boolean.compare(timeless, other.timeless)
          : time != other.time ? Long.compare(time, other.time) : row.compareTo(other.row);
    }
  }

  /** A line that passes the filter. */
  record Hit(Position position, ChunkHandle chunk, int row) {}

  /** The hits among the {@link #BLOCK_ROWS} rows of a chunk that begin at {@code firstRow}. */
  private record Block(
      ChunkHandle chunk, int firstRow, int hits, Position earliest, Position latest) {}

  /** The lines of each level, among those that pass the filter's range and text. */
  final SortedMap<String, Long> levels = new TreeMap<>();

  /** All lines, whatever the filter. */
  long total;

  /** The lines that pass the whole filter. */
  long matching;

  private final Reading recording;
  private final Filter filter;
  private final List<Block> blocks = new ArrayList<>();

  LogSearch(Reading recording, List<EntityPath> entities, Filter filter) {
    this.recording = recording;
    this.filter = filter;
    for (EntityPath entity : entities) {
      for (ChunkHandle handle : recording.chunks(entity)) {
        if (handle.schema().componentIndex(LogText.TEXT) >= 0) {
          count(handle);
        }
      }
    }
  }

  private void count(ChunkHandle handle) {
    Chunk chunk = handle.load();
    int blocksBefore = blocks.size();
    for (int firstRow = 0; firstRow < chunk.rowCount(); firstRow += BLOCK_ROWS) {
      List<Hit> hits = scan(handle, chunk, firstRow, true);
      if (!hits.isEmpty()) {
        hits.sort(Comparator.comparing(Hit::position));
        blocks.add(
            new Block(
                handle,
                firstRow,
                hits.size(),
                hits.get(0).position,
                hits.get(hits.size() - 1).position));
        matching += hits.size();
      }
    }
    recording.reserve((long) BLOCK_BYTES * (blocks.size() - blocksBefore));
  }

  /** Returns one block's hits. On the first pass it also adds to the total and the levels. */
  private List<Hit> scan(ChunkHandle handle, Chunk chunk, int firstRow, boolean firstPass) {
    Axis axis = filter.axis;
    TimeColumn times = axis == null ? null : chunk.times(axis.timeline().name());
    List<Hit> hits = new ArrayList<>();
    for (int row = firstRow; row < Math.min(chunk.rowCount(), firstRow + BLOCK_ROWS); row++) {
      String text = LogText.whole(chunk, LogText.TEXT, row);
      total += firstPass && text != null ? 1 : 0;
      boolean inRange =
          (axis == null || times == null) ? !filter.zoomed : axis.range().contains(times.at(row));
      if (text != null
          && inRange
          && (filter.text.isEmpty() || text.toLowerCase(Locale.ROOT).contains(filter.text))) {
        String level = levelOf(chunk, row);
        if (firstPass && (levels.size() < MAX_LEVELS || levels.containsKey(level))) {
          levels.merge(level, 1L, Long::sum);
        }
        if (filter.level == null || filter.level.equals(level)) {
          long time = times == null ? 0 : times.at(row);
          hits.add(new Hit(new Position(times == null, time, chunk.rowId(row)), handle, row));
        }
      }
    }
    return hits;
  }

  /** Empty for a line without a level. */
  static String levelOf(Chunk chunk, int row) {
    return Ellipsis.cut(
        Objects.requireNonNullElse(LogText.whole(chunk, LogText.LEVEL, row), ""), MAX_LEVEL_CHARS);
  }

  /** Returns up to {@code size} hits in order, after skipping the first {@code skip}. */
  List<Hit> page(long skip, int size) {
    if (blocks.isEmpty()) {
      return List.of();
    }
    // At most `skip` hits lie before `from`, and the page's last hit does not lie after `to`.
    Position from = blockWithHit(skip, Comparator.comparing(Block::earliest)).earliest;
    Position to = blockWithHit(skip + size - 1, Comparator.comparing(Block::latest)).latest;
    long before = 0;
    List<Hit> near = new ArrayList<>();
    Chunk loaded = null;
    ChunkHandle loadedFrom = null;
    for (Block block : blocks) {
      if (block.latest.compareTo(from) < 0) {
        before += block.hits;
      } else if (block.earliest.compareTo(to) <= 0) {
        int known = near.size();
        if (loaded == null || !block.chunk.equals(loadedFrom)) {
          loadedFrom = block.chunk;
          loaded = loadedFrom.load();
        }
        for (Hit hit : scan(block.chunk, loaded, block.firstRow, false)) {
          if (hit.position.compareTo(from) < 0) {
            before++;
          } else if (hit.position.compareTo(to) <= 0) {
            near.add(hit);
          }
        }
        recording.reserve((long) HIT_BYTES * (near.size() - known));
      }
    }
    near.sort(Comparator.comparing(Hit::position));
    return near.stream().skip(skip - before).limit(size).toList();
  }

  /** Counts hits block by block in an order, and returns the block that reaches a hit's number. */
  private Block blockWithHit(long number, Comparator<Block> order) {
    List<Block> sorted = blocks.stream().sorted(order).toList();
    long counted = 0;
    for (Block block : sorted) {
      counted += block.hits;
      if (counted > number) {
        return block;
      }
    }
    return sorted.get(sorted.size() - 1);
  }
}
