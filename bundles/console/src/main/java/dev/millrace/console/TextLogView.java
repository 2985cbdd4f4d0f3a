package dev.millrace.console;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.internal.hub.HubException;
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
 * One page of the lines of text that some entities have, in order of time. Lines that have no time
 * on the timeline come last, and belong to no zoomed range.
 *
 * @param total all lines, whatever was asked for
 * @param levels how many lines in the range, with the text, have each level
 */
record TextLogView(
    long total,
    long matching,
    long firstRow,
    int pageRows,
    SortedMap<String, Long> levels,
    List<Line> lines) {
  private static final int PAGE_ROWS = 100;
  private static final int MAX_CHARS = 300;
  private static final int MAX_LEVELS = 32;
  private static final int HIT_BYTES = 48;

  /** The row's id finds the whole text of a line that is cut. */
  record Line(
      String entity, String row, @Nullable String time, String level, String text, boolean cut) {}

  private record Hit(boolean timeless, long time, long logged, ChunkHandle chunk, int row) {}

  /** The axis is null for a recording without timelines. */
  static TextLogView of(
      Reading recording, List<EntityPath> entities, @Nullable Axis axis, QueryString given) {
    boolean zoomed = given.optional("from") != null || given.optional("to") != null;
    String wantedLevel = given.optional("level");
    String wantedText = given.optional("text", "").toLowerCase(Locale.ROOT);
    SortedMap<String, Long> levels = new TreeMap<>();
    List<Hit> hits = new ArrayList<>();
    long total = 0;
    for (EntityPath entity : entities) {
      for (ChunkHandle handle : recording.chunks(entity)) {
        if (handle.schema().componentIndex(LogText.TEXT) < 0) {
          continue;
        }
        Chunk chunk = handle.load();
        TimeColumn times = axis == null ? null : chunk.times(axis.timeline().name());
        int before = hits.size();
        for (int row = 0; row < chunk.rowCount(); row++) {
          String text = LogText.whole(chunk, LogText.TEXT, row);
          total += text == null ? 0 : 1;
          boolean shown =
              (axis == null || times == null) ? !zoomed : axis.range().contains(times.at(row));
          if (text != null
              && shown
              && (wantedText.isEmpty() || text.toLowerCase(Locale.ROOT).contains(wantedText))) {
            String level = levelOf(chunk, row);
            if (levels.size() < MAX_LEVELS || levels.containsKey(level)) {
              levels.merge(level, 1L, Long::sum);
            }
            if (wantedLevel == null || wantedLevel.equals(level)) {
              hits.add(
                  new Hit(
                      times == null,
                      times == null ? 0 : times.at(row),
                      chunk.rowId(row).nanos(),
                      handle,
                      row));
            }
          }
        }
        recording.reserve((long) HIT_BYTES * (hits.size() - before));
      }
    }
    hits.sort(
        Comparator.comparing(Hit::timeless)
            .thenComparingLong(Hit::time)
            .thenComparingLong(Hit::logged));
    long first = given.firstRow(hits.size(), PAGE_ROWS);
    return new TextLogView(
        total,
        hits.size(),
        first,
        PAGE_ROWS,
        levels,
        hits.stream().skip(first).limit(PAGE_ROWS).map(TextLogView::line).toList());
  }

  private static String levelOf(Chunk chunk, int row) {
    return Replies.brief(Objects.requireNonNullElse(LogText.of(chunk, LogText.LEVEL, row), ""), 60);
  }

  private static Line line(Hit hit) {
    Chunk chunk = hit.chunk.load();
    String text = Objects.requireNonNullElse(LogText.whole(chunk, LogText.TEXT, hit.row), "");
    return new Line(
        chunk.entity().toString(),
        chunk.rowId(hit.row).toString(),
        hit.timeless ? null : Long.toString(hit.time),
        levelOf(chunk, hit.row),
        Replies.brief(text, MAX_CHARS),
        text.length() > MAX_CHARS);
  }

  /** All the text of one line. */
  static String whole(ChunkSource recording, EntityPath entity, String rowId) {
    for (ChunkHandle handle : recording.chunks(entity)) {
      Chunk chunk = handle.schema().componentIndex(LogText.TEXT) < 0 ? null : handle.load();
      for (int row = 0; chunk != null && row < chunk.rowCount(); row++) {
        String text =
            chunk.rowId(row).toString().equals(rowId)
                ? LogText.whole(chunk, LogText.TEXT, row)
                : null;
        if (text != null) {
          return text;
        }
      }
    }
    throw new HubException("that line has been deleted", true);
  }
}
