package dev.millrace.query;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.PlainTypes;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One column of cells in a query's result, as it is being filled. It copies neighbouring cells in
 * one go.
 */
final class CellOutput {
  final Field field;
  private final DataType cellType;
  private final boolean flat;
  private ColumnBuilder builder;
  private int rows;

  // Cells that are yet to be copied.
  private @Nullable Column waiting;
  private int from;
  private int to;

  /** The last type of cell that was found to fit. */
  private @Nullable DataType fitting;

  CellOutput(String name, DataType cellType, boolean flat, Map<String, String> metadata) {
    this.cellType = cellType;
    this.flat = flat;
    this.field = new Field(name, flat ? cellType.element() : cellType, true, metadata);
    this.builder = new ColumnBuilder(field.type());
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
    }
    return true;
  }

  /** Puts some cells, none of them null, at a row. The rows before it that have none are null. */
  @SuppressWarnings("ReferenceEquality") // neighbours lie in the very same column
  void put(int row, Column cells, int first, int end) {
    if (cells != waiting || first != to || row != rows) {
      padTo(row);
      waiting = cells;
      from = first;
    }
    to = end;
    rows += end - first;
  }

  /** What a Clear leaves. */
  void putEmpty(int row) {
    padTo(row);
    if (!flat) {
      builder.endList();
      rows++;
    }
  }

  private void padTo(int row) {
    if (waiting != null) {
      if (flat) {
        PlainTypes.append(builder, waiting.child(0), waiting.start(from), waiting.end(to - 1));
      } else {
        PlainTypes.append(builder, waiting, from, to);
      }
      waiting = null;
    }
    for (; rows < row; rows++) {
      builder.addNull();
    }
  }

  Column finish(int rowCount) {
    padTo(rowCount);
    Column column = builder.view();
    builder = new ColumnBuilder(field.type());
    rows = 0;
    return column;
  }
}
