package dev.millrace.spark.read;

import dev.millrace.internal.query.ColumnKey;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * The settings that all tasks of a scan share. Spark sends it to the executors.
 *
 * @param from the start of the load's time range, before Spark's filters narrow it
 */
record Request(
    ReadOptions options,
    long from,
    List<Long> at,
    @Nullable ColumnKey notNull,
    List<Columns.Output> columns,
    Filters filters,
    Broadcast<SerializableConfiguration> hadoop)
    implements PartitionReaderFactory {
  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    return new TaskReader(this, ((Split.Group) partition).splits());
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("rrd is read in batches");
  }
}
