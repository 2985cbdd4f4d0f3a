package dev.millrace.spark.read;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.internal.query.StoreUnion;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads a task's splits, one after the other. */
final class TaskReader implements PartitionReader<ColumnarBatch> {
  private final Request request;
  private final Iterator<Split> splits;
  private final Batches batches;

  /**
   * Those of the current split. A hub's segment has many recordings, so the next may need it too.
   */
  private Map<InputFile, Opened> files = new HashMap<>();

  private @Nullable TableReader rows;

  private record Opened(HadoopBytes bytes, List<ChunkSource> recordings) {}

  TaskReader(Request request, List<Split> splits) {
    this.request = request;
    this.splits = splits.iterator();
    this.batches = new Batches(request.columns());
  }

  @Override
  public boolean next() {
    while (true) {
      List<Column> columns = rows == null ? null : rows.next();
      if (columns != null) {
        batches.fill(columns);
        return true;
      } else if (!splits.hasNext()) {
        return false;
      }
      open(splits.next());
    }
  }

  private void open(Split split) {
    close();
    Map<InputFile, Opened> before = files;
    files = new HashMap<>();
    StoreUnion union = new StoreUnion();
    for (InputFile file : split.files()) {
      Opened opened =
          files.computeIfAbsent(
              file, unused -> Objects.requireNonNullElseGet(before.get(file), () -> index(file)));
      opened.recordings.stream()
          .filter(part -> part.id().equals(split.recording().id()))
          .forEach(part -> union.add(part, entity -> true));
    }
    rows =
        union.stores().isEmpty()
            ? null
            : new SplitQuery(request, split, union.stores().get(0)).start();
    if (rows != null) {
      batches.begin(split.recording(), rows.schema().fields());
    }
  }

  private Opened index(InputFile file) {
    HadoopBytes bytes = new HadoopBytes(file, request.hadoop().value().value());
    return new Opened(bytes, file.index(bytes, request.options()).recordings());
  }

  @Override
  public ColumnarBatch get() {
    return batches.current();
  }

  @Override
  public void close() {
    files.values().forEach(file -> file.bytes.close());
  }
}
