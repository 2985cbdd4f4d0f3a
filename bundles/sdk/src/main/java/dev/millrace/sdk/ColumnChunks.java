package dev.millrace.sdk;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.error.MillraceException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the chunk of a call to {@link Recording#sendColumns}. */
final class ColumnChunks {
  private ColumnChunks() {}

  static Chunk of(String entity, Times times, Components[] parts) {
    if (times == null || parts == null) {
      throw Components.wrong(String.valueOf(entity), "the times or the components are null");
    }
    SortedMap<String, Column> cells = new TreeMap<>();
    List<ComponentSpec> specs = new ArrayList<>();
    for (Components part : parts) {
      for (int i = 0; i < Components.checked(entity, part).specs.length; i++) {
        ComponentSpec spec = part.specs[i];
        specs.add(spec);
        if (cells.put(
                spec.name(), cells(entity, spec, part.instances(i), part.lengths, times.rowCount()))
            != null) {
          throw Components.wrong(entity, spec.name() + ": it is given twice");
        }
      }
    }
    if (specs.isEmpty()) {
      throw Components.wrong(entity, "there is no component to log");
    }
    ColumnBuilder ids = new ColumnBuilder(RowId.ARROW_TYPE);
    RowId first = RowId.next(times.rowCount());
    ids.addSeries(first.nanos(), first.counter(), times.rowCount());
    try {
      return Chunk.of(
          ChunkId.next(),
          Checks.entity(entity),
          new ChunkSchema(times.columns.keySet(), specs),
          Stream.of(List.of(ids.view()), times.columns.values(), cells.values())
              .flatMap(Collection::stream)
              .toArray(Column[]::new));
    } catch (MillraceException e) {
      throw Components.wrong(entity, String.valueOf(e.getMessage()));
    }
  }

  private static Column cells(
      String entity, ComponentSpec spec, Column instances, int @Nullable [] lengths, int rows) {
    if (lengths == null) {
      if (instances.length() != rows) {
        throw Components.wrong(
            entity,
            spec.name()
                + ": "
                + instances.length()
                + " instances for "
                + rows
                + " rows; split(...) says how many each row has");
      }
      return instances.wrappedInLists(spec.type());
    }
    if (lengths.length != rows
        || IntStream.of(lengths).anyMatch(length -> length < 0)
        || IntStream.of(lengths).asLongStream().sum() != instances.length()) {
      throw Components.wrong(
          entity,
          spec.name()
              + ": split(...) needs a count for each of the "
              + rows
              + " rows, which add up to the "
              + instances.length()
              + " instances");
    }
    ColumnBuilder cells = new ColumnBuilder(spec.type());
    int from = 0;
    for (int length : lengths) {
      cells.items().append(instances, from, from + length);
      cells.endList();
      from += length;
    }
    return cells.view();
  }
}
