package dev.millrace.spark.read;

import dev.millrace.api.read.Reading;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads a task's splits, one after the other. */
final class TaskReader implements PartitionReader<ColumnarBatch> {
  private final Request request;
  private final Iterator<Split> splits;
  private final Batches batches;

  /**
   * Those of the current split. A file or directory may have many recordings, so the next may need
   * it too.
   */
  private Map<InputFile, InputFile.Opened> inputs = new LinkedHashMap<>();

  private final ReadingMemory memory = memory();
  private @Nullable Reading recording;
  private @Nullable TableReader rows;

  /** An executor runs a task on each core, beside Spark's own work. */
  static ReadingMemory memory() {
    return ReadingMemory.about(
        Runtime.getRuntime().maxMemory() / 8 / Runtime.getRuntime().availableProcessors());
  }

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
    Optional.ofNullable(recording).ifPresent(Reading::close);
    Map<InputFile, InputFile.Opened> before = inputs;
    inputs = new LinkedHashMap<>();
    for (InputFile file : split.files()) {
      inputs.put(
          file,
          Objects.requireNonNullElseGet(
              before.remove(file),
              () -> file.open(request.hadoop().value().value(), request.options())));
    }
    before.values().forEach(InputFile.Opened::close);
    recording =
        new MergedRecordings(inputs.values().stream().map(InputFile.Opened::shelf).toList(), memory)
            .open(split.recording().id(), inputs.values().iterator().next().onDamage());
    rows = recording == null ? null : new SplitQuery(request, split, recording).start();
    if (rows != null) {
      batches.begin(split.recording(), rows.schema().fields());
    }
  }

  @Override
  public ColumnarBatch get() {
    return batches.current();
  }

  @Override
  public void close() {
    Optional.ofNullable(recording).ifPresent(Reading::close);
    inputs.values().forEach(InputFile.Opened::close);
  }
}
