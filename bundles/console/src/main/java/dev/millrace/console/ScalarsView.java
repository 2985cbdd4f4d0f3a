package dev.millrace.console;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.internal.text.Ellipsis;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The scalars of an entity, within the times that are shown. */
final class ScalarsView {
  static final String COMPONENT = "Scalars:scalars";

  private static final String NAMES = "SeriesLines:names";
  private static final int MAX_PLOTS = 8;
  private static final int MAX_LINES = 64;

  /** A series with more rows is read on two threads. */
  private static final int SHARED_ROWS = 500_000;

  private static final int THREADS = 2;

  /** A larger series would not stay in the hub's cache until the next view. */
  private static final long CACHED_BYTES = 48 << 20;

  /**
   * One instance of an entity's scalars.
   *
   * @param count how many values it has, not counting NaN
   * @param gaps how many values are NaN
   * @param times of the points to draw, as text because JavaScript's numbers would round them
   */
  record Line(
      String name,
      long count,
      double min,
      double max,
      long gaps,
      List<String> times,
      List<Double> values) {}

  /**
   * One entity's plot. The entity has {@code lineCount} lines, of which only the first may be
   * included.
   */
  record Plot(String entity, int lineCount, List<Line> lines) {}

  private final Axis axis;
  private final List<Trace> traces = new ArrayList<>();
  private int lineCount;
  private long[] rowTimes = {};
  private double[] rowValues = {};

  private ScalarsView(Axis axis) {
    this.axis = axis;
  }

  /**
   * Plots the first few entities that have scalars on the timeline. An entity with none in the
   * range still gets an empty plot.
   */
  static List<Plot> of(ChunkSource recording, List<EntityPath> entities, Axis axis) {
    List<Plot> plots = new ArrayList<>();
    for (int i = 0, lines = 0;
        i < entities.size() && plots.size() < MAX_PLOTS && lines < MAX_LINES;
        i++) {
      if (recording.chunks(entities.get(i)).stream()
          .anyMatch(
              chunk ->
                  chunk.schema().componentIndex(COMPONENT) >= 0
                      && chunk.range(axis.timeline().name()) != null)) {
        plots.add(of(recording, entities.get(i), axis));
        lines += plots.get(plots.size() - 1).lines.size();
      }
    }
    return plots;
  }

  static Plot of(ChunkSource recording, EntityPath entity, Axis axis) {
    List<ChunkHandle> chunks =
        recording.chunks(entity).stream()
            .filter(
                handle ->
                    axis.timesOf(handle) != null && handle.schema().componentIndex(COMPONENT) >= 0)
            .toList();
    int parts = chunks.stream().mapToLong(ChunkHandle::rowCount).sum() < SHARED_ROWS ? 1 : THREADS;
    boolean passing = chunks.stream().mapToLong(ChunkHandle::loadedBytes).sum() > CACHED_BYTES;
    ScalarsView view =
        IntStream.range(0, parts)
            .parallel()
            .mapToObj(
                part -> {
                  ScalarsView own = new ScalarsView(axis);
                  chunks
                      .subList(chunks.size() * part / parts, chunks.size() * (part + 1) / parts)
                      .forEach(handle -> own.add(passing ? handle.loadInPassing() : handle.load()));
                  return own;
                })
            .reduce(ScalarsView::addAll)
            .orElseThrow();
    CellRef named = recording.staticCell(entity, NAMES);
    named =
        named != null
            ? named
            : recording.latestCell(entity, NAMES, axis.timeline().name(), axis.range().max());
    List<@Nullable Object> names = named == null ? List.of() : named.cell().toList();
    return new Plot(
        entity.toString(),
        view.lineCount,
        IntStream.range(0, view.traces.size())
            .mapToObj(
                i ->
                    view.traces
                        .get(i)
                        .toLine(
                            i < names.size() && names.get(i) instanceof String name
                                ? Ellipsis.cut(name, 200)
                                : view.lineCount == 1 ? "" : "[" + i + "]"))
            .toList());
  }

  private ScalarsView addAll(ScalarsView other) {
    widen(other.lineCount);
    for (int i = 0; i < other.traces.size(); i++) {
      traces.get(i).addAll(other.traces.get(i));
    }
    return this;
  }

  private void widen(int lines) {
    for (lineCount = Math.max(lineCount, lines); traces.size() < Math.min(lines, MAX_LINES); ) {
      traces.add(new Trace(axis.range()));
    }
  }

  /**
   * The fast path for a chunk that has one double in each row, is sorted by time, and lies within
   * the range. Returns false for any other chunk.
   */
  private boolean addPlain(TimeColumn times, Column cells, int rows) {
    boolean usual =
        rows > 0
            && times.isSorted()
            && axis.range().contains(times.min())
            && axis.range().contains(times.max())
            && cells.nullCount() == 0
            && cells.hasListsOfOne(0, rows)
            && cells.child(0).type().kind() == TypeKind.FLOAT64;

    ByteBuffer timeBytes = usual ? times.values().getPlainBytes(0, rows) : null;
    ByteBuffer valueBytes =
        usual ? cells.child(0).getPlainBytes(cells.start(0), cells.end(rows - 1)) : null;
    if (timeBytes == null || valueBytes == null) {
      return false;
    } else if (rowTimes.length < rows) {
      rowTimes = new long[rows];
      rowValues = new double[rows];
    }
    timeBytes.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(rowTimes, 0, rows);
    valueBytes.order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer().get(rowValues, 0, rows);
    widen(1);
    traces.get(0).addSorted(rowTimes, rowValues, rows);
    return true;
  }

  private void add(Chunk chunk) {
    int component = chunk.schema().componentIndex(COMPONENT);
    TimeColumn times = chunk.times(axis.timeline().name());
    if (component < 0
        || times == null
        || addPlain(times, chunk.cells(component), chunk.rowCount())) {
      return;
    }
    Column cells = chunk.cells(component);
    Column values = cells.child(0);
    boolean numeric = values.type().kind().isFloat() || values.type().kind().isInteger();
    for (int row = 0; numeric && row < chunk.rowCount(); row++) {
      long time = times.at(row);
      int first = cells.start(row);
      int count = cells.isNull(row) || !axis.range().contains(time) ? 0 : cells.end(row) - first;
      widen(count);
      for (int instance = 0; instance < Math.min(count, MAX_LINES); instance++) {
        traces
            .get(instance)
            .add(
                time,
                values.isNull(first + instance) ? Double.NaN : values.getDouble(first + instance));
      }
    }
  }
}
