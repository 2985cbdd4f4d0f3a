package dev.millrace.spark.write;

import dev.millrace.api.store.InputException;
import dev.millrace.spark.DataDirectories;
import dev.millrace.spark.Options;
import dev.millrace.spark.RrdSource;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;

/** A directory to save into. */
public final class Output implements SupportsWrite {
  /**
   * {@link #save} starts a second, internal write. This option marks that write, and carries the
   * save mode.
   */
  public static final String MODE = "millrace.save.mode";

  private final Options options;
  private final StructType schema;

  public Output(Options options, StructType schema) {
    this.options = options;
    this.schema = schema;
  }

  public static void save(
      Dataset<org.apache.spark.sql.Row> data, SaveMode mode, Map<String, String> given) {
    if (given.keySet().stream().anyMatch(name -> name.equalsIgnoreCase("__partition_columns"))) {
      throw new IllegalArgumentException(
          "rrd writes a file for each recording, and takes no partitionBy");
    }
    Options options = Options.of(given);
    Path directory = new Path(options.paths().get(0));
    new Layout(options, data.schema()).check();
    try {
      FileSystem system = Options.fileSystem(directory, options.hadoop());
      if (system.exists(directory)) {
        if (mode == SaveMode.Ignore) {
          return;
        } else if (mode == SaveMode.ErrorIfExists) {
          throw new IllegalArgumentException(
              directory + " exists already; give the mode overwrite or append");
        } else if (!system.getFileStatus(directory).isDirectory()
            || DataDirectories.isDataDirectory(List.of(system.listStatus(directory)))) {
          throw new IllegalArgumentException(
              directory
                  + " is a file or a hub's data directory; rrd saves into a directory of its own");
        }
      }
    } catch (IOException e) {
      throw new IllegalArgumentException(directory + ": " + InputException.describe(e), e);
    }
    data.withColumn(Layout.ORDINAL, org.apache.spark.sql.functions.monotonically_increasing_id())
        .write()
        .format(RrdSource.class.getName())
        .options(given)
        .option(MODE, mode.name())
        .mode(SaveMode.Append)
        .save();
  }

  @Override
  public String name() {
    return "rrd " + options.paths().get(0);
  }

  @Override
  @SuppressWarnings("deprecation") // Spark derives its successor from it
  public StructType schema() {
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_WRITE, TableCapability.ACCEPT_ANY_SCHEMA);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new WriteBuilder() {
      @Override
      public Write build() {
        return new RrdWrite(options, info.schema());
      }
    };
  }
}
