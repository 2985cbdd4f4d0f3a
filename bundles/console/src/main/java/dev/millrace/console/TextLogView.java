package dev.millrace.console;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.text.Ellipsis;
import dev.millrace.subscriber.series.LogText;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * One page of the text logs of some entities, in order of time. Lines that have no time on the
 * timeline come last, and are left out when the user has zoomed in.
 *
 * @param total the number of all lines, whatever the filters
 * @param levels the number of lines of each level, among those that match the range and the search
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

  /** One line. If its text is cut, the page can fetch all of it by the row's id. */
  record Line(
      String entity, String row, @Nullable String time, String level, String text, boolean cut) {}

  /** The axis is null for a recording without timelines. */
  static TextLogView of(
      Reading recording, List<EntityPath> entities, @Nullable Axis axis, QueryString given) {
    boolean zoomed = given.optional("from") != null || given.optional("to") != null;
    LogSearch search =
        new LogSearch(
            recording,
            entities,
            new LogSearch.Filter(
                axis, zoomed, given.optional("level"), given.optional("text", "")));
    long first = given.firstRow(search.matching, PAGE_ROWS);
    return new TextLogView(
        search.total,
        search.matching,
        first,
        PAGE_ROWS,
        search.levels,
        search.page(first, PAGE_ROWS).stream().map(TextLogView::line).toList());
  }

  private static Line line(LogSearch.Hit hit) {
    Chunk chunk = hit.chunk().load();
    String text = Objects.requireNonNullElse(LogText.whole(chunk, LogText.TEXT, hit.row()), "");
    return new Line(
        chunk.entity().toString(),
        hit.position().row().toString(),
        hit.position().timeless() ? null : Long.toString(hit.position().time()),
        LogSearch.levelOf(chunk, hit.row()),
        Ellipsis.cut(text, MAX_CHARS),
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
