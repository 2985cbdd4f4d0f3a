package dev.millrace.spark.write;

import dev.millrace.api.store.StoreId;
import dev.millrace.spark.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** Takes rows that are sorted by recording, and writes a file for each. */
final class TaskWriter implements DataWriter<InternalRow> {
  private final Layout layout;
  private final Path directory;
  private final Configuration hadoop;
  private final List<RrdWrite.Staged> files = new ArrayList<>();
  private @Nullable RecordingWriter open;

  TaskWriter(Layout layout, Path directory, Configuration hadoop) {
    this.layout = layout;
    this.directory = directory;
    this.hadoop = hadoop;
  }

  @Override
  public void write(InternalRow row) throws IOException {
    StoreId store = layout.storeOf(row);
    RecordingWriter writer = open;
    if (writer == null || !writer.store.equals(store)) {
      finish();
      Path file = new Path(directory, files.size() + ".part");
      files.add(new RrdWrite.Staged(file.toString(), store.recordingId()));
      writer = new RecordingWriter(layout, store, Options.fileSystem(file, hadoop).create(file));
      open = writer;
    }
    writer.add(row);
  }

  private void finish() throws IOException {
    if (open != null) {
      open.finish();
    }
    close();
  }

  @Override
  public WriterCommitMessage commit() throws IOException {
    finish();
    return new RrdWrite.Finished(files);
  }

  @Override
  public void abort() throws IOException {
    try {
      close();
    } finally {
      Options.fileSystem(directory, hadoop).delete(directory, true);
    }
  }

  @Override
  public void close() throws IOException {
    RecordingWriter writer = open;
    open = null;
    if (writer != null) {
      writer.close();
    }
  }
}
