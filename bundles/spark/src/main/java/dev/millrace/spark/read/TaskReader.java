package dev.millrace.spark.read;

import dev.millrace.api.read.Reading;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads a task's splits, one after the other. */
final class TaskReader implements PartitionReader<ColumnarBatch> {
  private final Request request;
  private final Iterator<Split> splits;
  private final Batches batches;

  /**
   * The open inputs of the current split. An input may hold many recordings, so it stays open if
   * the next split needs it too.
   */
  private final Map<InputFile, InputFile.Opened> inputs = new HashMap<>();

  private final ReadingMemory memory = memory();
  private @Nullable Reading recording;
  private @Nullable TableReader rows;

  /**
   * One task's memory for chunks. An executor runs a task on each core, and Spark needs most of the
   * heap.
   */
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
    recording = null;
    Set<InputFile> unused = new HashSet<>(inputs.keySet());
    split.files().forEach(unused::remove);
    unused.forEach(file -> Objects.requireNonNull(inputs.remove(file)).close());
    Configuration hadoop = request.hadoop().value().value();
    List<InputFile.Opened> needed =
        split.files().stream()
            .map(file -> inputs.computeIfAbsent(file, key -> key.open(hadoop, request.options())))
            .toList();
    recording =
        new MergedRecordings(needed.stream().map(InputFile.Opened::shelf).toList(), memory)
            .open(split.recording().id(), needed.get(0).onDamage());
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
