package dev.millrace.spark.read;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/** A stretch of time in one recording, with the files that it needs. */
record Split(RecordingKey recording, List<InputFile> files, long from, long to, long bytes)
    implements Serializable {
  /** The splits of one task. */
  record Group(List<Split> splits) implements InputPartition {}
}
