package dev.millrace.spark.read;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.internal.query.ColumnKey;
import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Copies the batches of a query's result into Spark's vectors. Every batch reuses the same vectors.
 */
final class Batches {
  private final List<Columns.Output> outputs;
  private final ColumnVector[] vectors;
  private final ColumnarBatch batch;

  /**
   * For each Spark column, the query's columns that supply its values. A query has a separate
   * column for each type that a component was logged with.
   */
  private final List<List<Feed>> feeds = new ArrayList<>();

  private String recording = "";

  private record Feed(int column, Copier copier) {}

  Batches(List<Columns.Output> outputs) {
    this.outputs = outputs;
    this.vectors =
        outputs.stream()
            .map(
                output ->
                    isId(output)
                        ? new ConstantColumnVector(1, DataTypes.StringType)
                        : new OnHeapColumnVector(16, output.field().dataType()))
            .toArray(ColumnVector[]::new);
    this.batch = new ColumnarBatch(vectors);
  }

  private static boolean isId(Columns.Output output) {
    return output.key().equals(ColumnKey.APPLICATION) || output.key().equals(ColumnKey.RECORDING);
  }

  void begin(RecordingKey key, List<Field> fields) {
    recording = key.id().toString();
    Map<ColumnKey, List<Integer>> places =
        IntStream.range(0, fields.size())
            .boxed()
            .collect(Collectors.groupingBy(i -> ColumnKey.of(fields.get(i))));
    feeds.clear();
    for (int i = 0; i < vectors.length; i++) {
      Columns.Output output = outputs.get(i);
      if (vectors[i] instanceof ConstantColumnVector id) {
        id.setUtf8String(
            UTF8String.fromString(
                output.key().equals(ColumnKey.APPLICATION) ? key.application() : key.recording()));
      }
      feeds.add(
          places.getOrDefault(output.key(), List.of()).stream()
              .map(place -> new Feed(place, copier(output, fields.get(place).type())))
              .toList());
    }
  }

  private Copier copier(Columns.Output output, DataType type) {
    if (!output.flat()) {
      return Copier.of(type, output.field().dataType());
    }
    Copier instance = Copier.of(type.element(), output.field().dataType());
    return (cells, row, target) -> {
      int count = cells.end(row) - cells.start(row);
      if (count > 1) {
        throw new QueryException(
            "column '%s' has a cell of %d instances in %s, and so cannot be flat; name it in the option lists"
                .formatted(output.field().name(), count, recording));
      } else if (count == 0) {
        Copier.appendNull(target);
      } else {
        instance.copy(cells.child(0), cells.start(row), target);
      }
    };
  }

  /** A result without columns is the one row of a static query. */
  void fill(List<Column> columns) {
    int rows = columns.isEmpty() ? 1 : columns.get(0).length();
    for (int i = 0; i < vectors.length; i++) {
      if (vectors[i] instanceof WritableColumnVector target) {
        target.reset();
        target.reserve(rows);
        fill(target, feeds.get(i), columns, rows);
      }
    }
    batch.setNumRows(rows);
  }

  private static void fill(
      WritableColumnVector target, List<Feed> feeds, List<Column> columns, int rows) {
    Column[] sources = feeds.stream().map(feed -> columns.get(feed.column)).toArray(Column[]::new);
    Copier[] copiers = feeds.stream().map(Feed::copier).toArray(Copier[]::new);
    for (int row = 0; row < rows; row++) {
      int feed = 0;
      while (feed < sources.length && sources[feed].isNull(row)) {
        feed++;
      }
      if (feed < sources.length) {
        copiers[feed].copyValue(sources[feed], row, target);
      } else {
        Copier.appendNull(target);
      }
    }
  }

  ColumnarBatch current() {
    return batch;
  }
}
