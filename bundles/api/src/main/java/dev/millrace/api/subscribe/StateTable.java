package dev.millrace.api.subscribe;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A subscriber's state, as immutable Arrow columns of one length. */
public final class StateTable {
  private final List<Field> fields;
  private final List<Column> columns;

  private StateTable(List<Field> fields, List<Column> columns) {
    this.fields = fields;
    this.columns = columns;
  }

  public static Builder builder() {
    return new Builder();
  }

  public List<Field> fields() {
    return fields;
  }

  public List<Column> columns() {
    return columns;
  }

  public Table toTable() {
    return new Table(new TableSchema(fields, Map.of()), List.of(columns));
  }

  public int rowCount() {
    return columns.isEmpty() ? 0 : columns.get(0).length();
  }

  /** A row as Java objects, which {@link Values} describes. */
  public List<@Nullable Object> row(int row) {
    return columns.stream().<@Nullable Object>map(column -> Values.get(column, row)).toList();
  }

  /** Builds a table. Add all columns first, and then the rows. */
  public static final class Builder {
    private final List<Field> fields = new ArrayList<>();
    private final List<ColumnBuilder> columns = new ArrayList<>();

    private Builder() {}

    /** Adds a column of this type for each name. */
    public Builder columns(DataType type, String... names) {
      if (!columns.isEmpty() && columns.get(0).length() > 0) {
        throw new IllegalStateException("the columns come before the rows");
      }
      for (String name : names) {
        fields.add(new Field(name, type, true));
        columns.add(new ColumnBuilder(type));
      }
      return this;
    }

    public Builder text(String... names) {
      return columns(DataType.of(TypeKind.UTF8), names);
    }

    public Builder integers(String... names) {
      return columns(DataType.of(TypeKind.INT64), names);
    }

    public Builder numbers(String... names) {
      return columns(DataType.of(TypeKind.FLOAT64), names);
    }

    /** Adds a row of Java objects, which {@link Values} describes. */
    public Builder row(@Nullable Object... values) {
      if (values.length != columns.size()) {
        throw new IllegalStateException(
            values.length + " values for " + columns.size() + " columns");
      }
      for (int i = 0; i < values.length; i++) {
        Values.add(columns.get(i), values[i]);
      }
      return this;
    }

    public StateTable build() {
      return new StateTable(
          List.copyOf(fields), columns.stream().map(ColumnBuilder::build).toList());
    }
  }
}
