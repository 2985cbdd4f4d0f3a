package dev.millrace.spark.write;

import dev.millrace.spark.Options;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * One save. Each attempt of a task writes into a hidden directory. When all tasks have succeeded,
 * the files of the successful attempts are moved into place.
 */
final class RrdWrite implements RequiresDistributionAndOrdering, BatchWrite {
  private static final int MAX_NAME = 120;
  private static final int COMMIT_THREADS = 16;

  private final Options options;
  private final StructType schema;
  private final Layout layout;
  private final Configuration hadoop;
  private final Path directory;
  private final Path staging;

  /**
   * Set while old files are deleted and new ones moved. If that fails, the staged files may be the
   * only copy of the data, so {@link #abort} must leave them.
   */
  private volatile boolean keepStaging;

  /** A finished file, and its recording's id. */
  record Staged(String path, String recording) implements Serializable {}

  record Finished(List<Staged> files) implements WriterCommitMessage {}

  private record Writers(
      Options options,
      StructType schema,
      String staging,
      Broadcast<SerializableConfiguration> hadoop)
      implements DataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partition, long attempt) {
      return new TaskWriter(
          new Layout(options, schema),
          new Path(staging, "attempt-" + attempt),
          hadoop.value().value());
    }
  }

  RrdWrite(Options options, StructType schema) {
    this.options = options;
    this.schema = schema;
    this.layout = new Layout(options, schema);
    this.hadoop = options.hadoop();
    Path named = new Path(options.paths().get(0));
    try {
      this.directory = named.getFileSystem(hadoop).makeQualified(named);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.staging = new Path(directory, "_temporary-" + UUID.randomUUID());
  }

  private static org.apache.spark.sql.connector.expressions.Expression column(String name) {
    return Expressions.column("`" + name.replace("`", "``") + "`");
  }

  @Override
  public Distribution requiredDistribution() {
    return Distributions.clustered(
        layout.ids().isEmpty()
            ? new org.apache.spark.sql.connector.expressions.Expression[] {Expressions.literal(0)}
            : layout.ids().stream()
                .map(RrdWrite::column)
                .toArray(org.apache.spark.sql.connector.expressions.Expression[]::new));
  }

  @Override
  public SortOrder[] requiredOrdering() {
    return Stream.of(layout.ids(), layout.indexes(), List.of(Layout.ORDINAL))
        .flatMap(List::stream)
        .map(name -> Expressions.sort(column(name), SortDirection.ASCENDING))
        .toArray(SortOrder[]::new);
  }

  @Override
  public BatchWrite toBatch() {
    return this;
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return new Writers(
        options,
        schema,
        staging.toString(),
        Options.context().broadcast(new SerializableConfiguration(hadoop)));
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    try {
      FileSystem system = Options.fileSystem(directory, hadoop);
      system.mkdirs(directory);
      boolean overwrite = SaveMode.Overwrite.name().equals(options.text(Output.MODE));
      Set<String> taken = new HashSet<>();
      List<Callable<Boolean>> deletions = new ArrayList<>();
      for (FileStatus old : system.listStatus(directory)) {
        if (!overwrite) {
          taken.add(old.getPath().getName().toLowerCase(Locale.ROOT));
        } else if (!old.getPath().getName().equals(staging.getName())) {
          deletions.add(() -> system.delete(old.getPath(), true));
        }
      }
      List<Callable<Boolean>> moves = new ArrayList<>();
      for (Staged file :
          Stream.of(messages).flatMap(message -> ((Finished) message).files.stream()).toList()) {
        Path target = new Path(directory, freeName(file.recording, taken));
        moves.add(
            () -> {
              if (!system.rename(new Path(file.path), target)) {
                throw new IOException("cannot move " + file.path + " to " + target);
              }
              return true;
            });
      }
      keepStaging = true;
      runAll(deletions);
      runAll(moves);
      keepStaging = false;
      system.delete(staging, true);
    } catch (IOException e) {
      throw new UncheckedIOException(
          e.getMessage()
              + (keepStaging ? "; the recordings that were not moved are kept in " + staging : ""),
          e);
    }
  }

  /** Runs several at once, because on an object store each takes a few requests or a whole copy. */
  private static void runAll(List<Callable<Boolean>> steps) throws IOException {
    ExecutorService pool = Executors.newFixedThreadPool(COMMIT_THREADS);
    try {
      for (Future<Boolean> step : pool.invokeAll(steps)) {
        FutureIO.awaitFuture(step);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the save was interrupted");
    } finally {
      pool.shutdown();
    }
  }

  /**
   * An unused file name for a recording. An id may be any text, so unsafe characters are replaced.
   * The name begins with a letter or digit, so that the file is not hidden.
   */
  private static String freeName(String recording, Set<String> taken) {
    String stem =
        recording
            .substring(0, Math.min(MAX_NAME, recording.length()))
            .replaceAll("[^\\w.-]", "_")
            .replaceFirst("^(?![A-Za-z0-9])", "r");
    String name = stem + ".rrd";
    for (int number = 2; !taken.add(name.toLowerCase(Locale.ROOT)); number++) {
      name = stem + "-" + number + ".rrd";
    }
    return name;
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    if (keepStaging) {
      return;
    }
    try {
      FileSystem system = Options.fileSystem(directory, hadoop);
      system.delete(staging, true);
      if (SaveMode.ErrorIfExists.name().equals(options.text(Output.MODE))
          && system.exists(directory)
          && system.listStatus(directory).length == 0) {
        system.delete(directory, false);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
