package dev.millrace.query;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.PlainTypes;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.text.Sizes;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One column of cells in a query's result, as it is being filled. It copies neighbouring cells in
 * one go.
 */
final class CellOutput {
  /**
   * A few bytes of runs or dictionary keys can stand for gigabytes. An unpacked cell may take this
   * much, plus 256 times its encoded size.
   */
  private static final long MAX_GROWTH_BYTES = 16 << 20;

  final Field field;
  private final DataType cellType;
  private final boolean flat;

  /** The cells, for as long as each has one instance. */
  private ColumnBuilder instances;

  private @Nullable ColumnBuilder lists;
  private int rows;

  // Cells that are yet to be copied.
  private @Nullable Column waiting;
  private int from;
  private int to;
  private int repeats;
  private long lastBytes;

  /** The last type of cell that was found to fit. */
  private @Nullable DataType fitting;

  private boolean fittingIsPlain;

  /** Whether its instances are numbers of 64 bits. */
  private final boolean wide;

  private boolean holdsNumber;
  private long number;

  CellOutput(String name, DataType cellType, boolean flat, Map<String, String> metadata) {
    this.cellType = cellType;
    this.flat = flat;
    this.wide =
        cellType.element().kind() == TypeKind.FLOAT64
            || cellType.element().kind() == TypeKind.INT64;
    this.field = new Field(name, flat ? cellType.element() : cellType, true, metadata);
    this.instances = new ColumnBuilder(cellType.element());
  }

  /** The one type of a result's column for all the forms in which a cell's type may be written. */
  static DataType plain(DataType cellType) {
    return DataType.listOf(PlainTypes.of(cellType.element()));
  }

  boolean takes(DataType type) {
    if (!type.equals(fitting)) {
      if (!plain(type).equals(cellType)) {
        return false;
      }
      fitting = type;
      fittingIsPlain = PlainTypes.isPlain(type);
    }
    return true;
  }

  /**
   * Puts some cells, none of them null, at a row. The rows before it that have none are null.
   *
   * @return the bytes of their instances
   */
  @SuppressWarnings("ReferenceEquality") // neighbours lie in the very same column
  long put(int row, Column cells, int first, int end) {
    boolean follows = cells == waiting && row == rows;
    if (follows && first == from && end == to && to - from == 1) {
      repeats++;
    } else {
      if (!follows || first != to || repeats > 1) {
        padTo(row);
        waiting = cells;
        from = first;
        repeats = 1;
      }
      to = end;
      lastBytes = cells.child(0).bytes(cells.start(first), cells.end(end - 1));
      if (!fittingIsPlain) {
        long limit = MAX_GROWTH_BYTES + 256 * lastBytes;
        lastBytes = PlainTypes.bytes(cells, first, end, limit);
        if (lastBytes > limit) {
          throw new QueryException(
              "column '"
                  + field.name()
                  + "' has a cell that would unpack to over "
                  + Sizes.text(limit)
                  + "; leave it out with ‹select› or ‹contents›");
        }
      }
    }
    rows += end - first;
    return lastBytes;
  }

  /**
   * Puts one cell at a row, to be repeated by {@link #repeatUpTo}. A plain number needs none of the
   * bookkeeping of {@link #put}.
   *
   * @return the bytes of its instances
   */
  long hold(int row, Column cells, int at) {
    int first = cells.start(at);
    if (wide
        && lists == null
        && fittingIsPlain
        && cells.end(at) - first == 1
        && !cells.child(0).isNull(first)) {
      if (waiting != null || rows < row) {
        padTo(row);
      }
      holdsNumber = lists == null;
      number = cells.child(0).getLong(first);
    }
    return holdsNumber ? Long.BYTES : put(row, cells, at, at + 1);
  }

  /** Repeats the cell that is held, in the rows before this one. */
  void repeatUpTo(int row) {
    if (holdsNumber) {
      holdsNumber = false;
      instances.addRepeated(number, row - rows);
      rows = row;
      return;
    }
    if (row > rows && to - from > 1) {
      Column cells = waiting;
      padTo(rows);
      waiting = cells;
      from = to - 1;
      repeats = 0;
    }
    repeats += row - rows;
    rows = row;
  }

  /** Puts the value of a cleared cell at a row: an empty list, or null in a flat column. */
  void putEmpty(int row) {
    padTo(row);
    if (!flat) {
      lists().endList();
      rows++;
    }
  }

  private void padTo(int row) {
    Column cells = waiting;
    waiting = null;
    if (cells != null && (flat || (lists == null && cells.hasListsOfOne(from, to)))) {
      copy(instances, cellType.element(), cells.child(0), cells.start(from), cells.end(to - 1));
    } else if (cells != null) {
      copy(lists(), cellType, cells, from, to);
    }
    for (; rows < row; rows++) {
      (flat ? instances : lists()).addNull();
    }
  }

  private void copy(ColumnBuilder target, DataType type, Column source, int first, int end) {
    if (repeats > 1 && source.type().equals(type)) {
      target.repeat(source, first, repeats);
      return;
    }
    for (int i = 0; i < repeats; i++) {
      PlainTypes.append(target, source, first, end);
    }
  }

  private ColumnBuilder lists() {
    if (lists == null) {
      lists = new ColumnBuilder(cellType);
      lists.append(instances.view().wrappedInLists(cellType), 0, instances.length());
    }
    return lists;
  }

  Column finish(int rowCount) {
    padTo(rowCount);
    Column values = instances.view();
    Column column = flat ? values : lists != null ? lists.view() : values.wrappedInLists(cellType);
    instances = new ColumnBuilder(cellType.element()).sizedLike(values);
    lists = null;
    rows = 0;
    return column;
  }
}
