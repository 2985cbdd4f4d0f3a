package dev.millrace.spark;

import dev.millrace.spark.read.RrdTable;
import dev.millrace.spark.write.Output;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The entry point of {@code format("rrd")}. Spark makes an instance for each load and each save.
 */
public final class RrdSource
    implements TableProvider, DataSourceRegister, CreatableRelationProvider {
  /** Spark asks for the schema first and for the table next, and both need the footers. */
  private @Nullable RrdTable table;

  @Override
  public String shortName() {
    return "rrd";
  }

  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    table = new RrdTable(Options.of(options), null);
    return table.schema();
  }

  @Override
  public org.apache.spark.sql.connector.catalog.Table getTable(
      StructType schema, Transform[] partitioning, Map<String, String> properties) {
    if (partitioning.length > 0) {
      throw new IllegalArgumentException(
          "rrd writes a file for each recording, and takes no partitionBy");
    } else if (properties.containsKey(Output.MODE)) {
      return new Output(Options.of(properties), schema);
    }
    return table != null ? table : new RrdTable(Options.of(properties), schema);
  }

  /**
   * Handles every save. Spark's newer interface for writable tables supports only two of the four
   * save modes, whereas this older interface gets all of them.
   */
  @Override
  public BaseRelation createRelation(
      SQLContext context,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> parameters,
      Dataset<org.apache.spark.sql.Row> data) {
    Output.save(data, mode, CollectionConverters.asJava(parameters));
    return new BaseRelation() {
      @Override
      public SQLContext sqlContext() {
        return context;
      }

      @Override
      public StructType schema() {
        return data.schema();
      }
    };
  }

  /** Accepts every type here, because the write gives a better error, which names the column. */
  @Override
  public boolean supportsDataType(org.apache.spark.sql.types.DataType type) {
    return true;
  }
}
