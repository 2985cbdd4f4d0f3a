package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Values;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The value of one component in one row, which is a list of any number of instances. A cell keeps
 * its chunk's whole column in memory. Two cells are equal when their types and instances are.
 */
public final class Cell {
  final Column lists;
  final int row;

  Cell(Column lists, int row) {
    this.lists = lists;
    this.row = row;
  }

  /**
   * Makes a cell from Java objects, of the classes that {@link Values} lists.
   *
   * @throws IllegalArgumentException if an instance does not suit the type
   */
  public static Cell of(DataType instanceType, List<?> instances) {
    ColumnBuilder builder = new ColumnBuilder(DataType.listOf(instanceType));
    Values.add(builder, instances);
    return new Cell(builder.view(), 0);
  }

  public DataType instanceType() {
    return lists.type().element();
  }

  public int size() {
    return lists.end(row) - lists.start(row);
  }

  /** The column that holds the instances, from {@link #start} on. */
  public Column values() {
    return lists.child(0);
  }

  public int start() {
    return lists.start(row);
  }

  public @Nullable Object get(int instance) {
    return Values.get(values(), start() + Objects.checkIndex(instance, size()));
  }

  public List<@Nullable Object> toList() {
    return Values.list(values(), start(), lists.end(row));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Cell that
        && instanceType().equals(that.instanceType())
        && toList().equals(that.toList());
  }

  @Override
  public int hashCode() {
    return toList().hashCode();
  }

  @Override
  public String toString() {
    return toList().toString();
  }
}
