package dev.millrace.internal.dataframe;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.PlainTypes;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes one component's cells of some of a table's columns. Any thread may use it. */
final class Cells {
  final ComponentSpec spec;

  /** Null for the entity that each row names. */
  final @Nullable EntityPath entity;

  /** The name of a child of that entity, if the column is a series of its own; otherwise null. */
  final @Nullable String child;

  /**
   * The number of earlier columns that hold the same component. A chunk has a component only once,
   * so each of these columns needs its own chunk.
   */
  final int form;

  final boolean isStatic;
  private final int[] sources;
  private final Shape shape;

  /** How a value in the table becomes a cell, which is a list of instances. */
  enum Shape {
    /** A list of its instances. */
    LIST,
    /** Its one instance. */
    SINGLE,
    /** A number, to be cast and perhaps joined with others into its one instance. */
    NUMBERS,
    /**
     * A list of numbers, or a number in each of several columns, to be cast into an instance each.
     */
    SERIES,
    /** The bytes of its one instance. */
    BYTES
  }

  Cells(
      ComponentSpec spec,
      int form,
      @Nullable EntityPath entity,
      @Nullable String child,
      boolean isStatic,
      Shape shape,
      int... sources) {
    this.spec = spec;
    this.form = form;
    this.entity = entity;
    this.child = child;
    this.isStatic = isStatic;
    this.shape = shape;
    this.sources = sources;
  }

  static boolean isNumeric(TypeKind kind) {
    return kind.isInteger() || kind.isFloat() || kind == TypeKind.DECIMAL;
  }

  static boolean isListOfNumbers(DataType type) {
    return (type.kind() == TypeKind.LIST || type.kind() == TypeKind.FIXED_LIST)
        && isNumeric(type.element().kind());
  }

  int firstSource() {
    return sources[0];
  }

  /** A null value gives a null cell. */
  Column of(List<Column> batch, Rows rows) {
    Column source = batch.get(sources[0]);
    boolean dense =
        IntStream.of(sources).noneMatch(column -> PlainTypes.mayHaveNulls(batch.get(column)));
    if (dense && shape != Shape.LIST && shape != Shape.SERIES) {
      ColumnBuilder instances = new ColumnBuilder(spec.type().element());
      rows.forEachRun((from, to) -> addInstances(instances, batch, from, to));
      return instances.build().wrappedInLists(spec.type());
    }
    ColumnBuilder cells = new ColumnBuilder(spec.type());
    rows.forEachRun(
        (from, to) -> {
          if (shape == Shape.LIST) {
            PlainTypes.append(cells, source, from, to);
            return;
          }
          for (int row = from; row < to; row++) {
            if (isNull(batch, row)) {
              cells.addNull();
            } else {
              addInstances(cells.items(), batch, row, row + 1);
              cells.endList();
            }
          }
        });
    return cells.build();
  }

  /** A vector needs all of its numbers, but a series of floats needs only one. */
  private boolean isNull(List<Column> batch, int row) {
    int nulls = 0;
    for (int source : sources) {
      nulls += batch.get(source).resolve(row) == null ? 1 : 0;
    }
    return (shape == Shape.SERIES && spec.type().element().kind().isFloat())
        ? nulls == sources.length
        : nulls > 0;
  }

  private void addInstances(ColumnBuilder instances, List<Column> batch, int from, int to) {
    DataType type = spec.type().element();
    if (shape == Shape.SINGLE
        || (sources.length == 1 && batch.get(sources[0]).type().equals(type))) {
      PlainTypes.append(instances, batch.get(sources[0]), from, to);
      return;
    }
    Column source = batch.get(sources[0]);
    if (type.kind() == TypeKind.FLOAT64
        && sources.length == 1
        && (source.type().kind().isInteger() || source.type().kind().isFloat())) {
      for (int row = from; row < to; row++) {
        instances.addDouble(source.getDouble(row));
      }
      return;
    }
    boolean vector = type.kind() == TypeKind.FIXED_LIST;
    for (int row = from; row < to; row++) {
      if (shape == Shape.SERIES && sources.length > 1) {
        for (int column : sources) {
          addToSeries(instances, batch.get(column).resolve(row), row);
        }
        continue;
      }
      Column.Slot first = requireNonNull(source.resolve(row));
      if (shape == Shape.BYTES) {
        instances.items().addPacked(first.column().getBytes(first.index()));
        instances.endList();
        continue;
      } else if (shape == Shape.SERIES && !first.column().type().children().isEmpty()) {
        addSeries(instances, first, row);
        continue;
      } else if (!first.column().type().children().isEmpty()) {
        addVector(instances, first, row);
        continue;
      }
      for (int column : sources) {
        addNumber(
            vector ? instances.items() : instances,
            (vector ? type.element() : type).kind(),
            requireNonNull(batch.get(column).resolve(row)),
            row);
      }
      if (vector) {
        instances.endList();
      }
    }
  }

  private void addSeries(ColumnBuilder instances, Column.Slot list, int row) {
    for (int i = list.column().start(list.index()); i < list.column().end(list.index()); i++) {
      addToSeries(instances, list.column().child(0).resolve(i), row);
    }
  }

  /** A null among floats becomes NaN, which keeps the other numbers in their places. */
  private void addToSeries(ColumnBuilder instances, Column.@Nullable Slot item, int row) {
    TypeKind kind = spec.type().element().kind();
    if (item != null) {
      addNumber(instances, kind, item, row);
    } else if (kind.isFloat()) {
      instances.addDouble(Double.NaN);
    } else {
      throw new RowException(row, spec.name() + " takes no null in a list");
    }
  }

  private void addVector(ColumnBuilder instances, Column.Slot list, int row) {
    DataType type = spec.type().element();
    int start = list.column().start(list.index());
    for (int i = 0; i < type.size(); i++) {
      Column.Slot item =
          list.column().end(list.index()) - start == type.size()
              ? list.column().child(0).resolve(start + i)
              : null;
      if (item == null) {
        throw new RowException(row, spec.name() + " takes a list of " + type.size() + " numbers");
      }
      addNumber(instances.items(), type.element().kind(), item, row);
    }
    instances.endList();
  }

  private void addNumber(ColumnBuilder target, TypeKind kind, Column.Slot value, int row) {
    if (kind.isFloat() && value.column().type().kind() != TypeKind.DECIMAL) {
      target.addDouble(value.column().getDouble(value.index()));
      return;
    }
    try {
      Values.add(target, Values.get(value.column(), value.index()));
    } catch (IllegalArgumentException e) {
      throw new RowException(row, spec.name() + ": " + e.getMessage());
    }
  }
}
