package dev.millrace.chunk;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Puts a chunk together from rows, which must all be on the same timelines. Where a row lacks a
 * component that another has, its cell is null.
 */
public final class ChunkBuilder {
  private final EntityPath entity;
  private final List<Row> rows = new ArrayList<>();

  ChunkBuilder(EntityPath entity) {
    this.entity = entity;
  }

  /**
   * Adds a row after the others.
   *
   * @throws MalformedDataException if its timelines are not those of the first row
   */
  public ChunkBuilder add(Row row) {
    if (!rows.isEmpty() && !row.times().keySet().equals(rows.get(0).times().keySet())) {
      throw new MalformedDataException(
          "%s: row %d is on timelines %s, unlike the first"
              .formatted(entity, rows.size(), row.times().keySet()));
    }
    rows.add(row);
    return this;
  }

  /**
   * Makes the chunk, under a new id.
   *
   * @throws MalformedDataException if a component has two types or descriptors
   */
  public Chunk build() {
    Set<ComponentSpec> components = new HashSet<>();
    for (Row row : rows) {
      row.cells()
          .forEach((name, cell) -> components.add(new ComponentSpec(name, cell.lists.type())));
    }
    ChunkSchema schema =
        new ChunkSchema(rows.isEmpty() ? List.of() : rows.get(0).times().keySet(), components);
    List<Column> columns = new ArrayList<>();
    ColumnBuilder ids = new ColumnBuilder(RowId.ARROW_TYPE);
    for (Row row : rows) {
      ids.addHalves(row.id().nanos(), row.id().counter());
    }
    columns.add(ids.build());
    for (Timeline timeline : schema.timelines()) {
      ColumnBuilder times = new ColumnBuilder(timeline.type().arrowType());
      for (Row row : rows) {
        times.addLong(requireNonNull(row.times().get(timeline)));
      }
      columns.add(times.build());
    }
    for (ComponentSpec component : schema.components()) {
      columns.add(cells(component));
    }
    return Chunk.of(ChunkId.next(), entity, schema, columns.toArray(new Column[0]));
  }

  private Column cells(ComponentSpec component) {
    ColumnBuilder cells = new ColumnBuilder(component.type());
    for (Row row : rows) {
      Cell cell = row.cells().get(component.descriptor());
      if (cell == null) {
        cells.addNull();
      } else if (cells.accepts(cell.lists)) {
        cells.append(cell.lists, cell.row, cell.row + 1);
      } else {
        throw new MalformedDataException(
            entity + ": the cells of '" + component.name() + "' cannot share a column");
      }
    }
    return cells.build();
  }
}
