package dev.millrace.spark.read;

import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.text.SettingNames;
import dev.millrace.spark.Options;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** Some recordings as one table. Their files are listed, and their footers read, once. */
public final class RrdTable implements SupportsRead {
  private final Options given;
  private final @Nullable StructType wanted;
  private @Nullable Fleet fleet;

  /** Reads nothing yet, since Spark also makes a table for a save, whose path may not exist. */
  public RrdTable(Options given, @Nullable StructType wanted) {
    this.given = given;
    this.wanted = wanted;
  }

  private synchronized Fleet fleet() {
    try {
      fleet = fleet != null ? fleet : new Fleet(given, wanted);
    } catch (MillraceException e) {
      // PySpark shows this type of exception without Java's stack trace.
      throw new IllegalArgumentException(SettingNames.spelled(String.valueOf(e.getMessage()), ""));
    }
    return fleet;
  }

  @Override
  public String name() {
    return "rrd " + String.join(", ", given.paths());
  }

  @Override
  @SuppressWarnings("deprecation") // Spark derives its successor from it
  public StructType schema() {
    return wanted != null ? wanted : RrdScan.schemaOf(fleet().columns);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap ignored) {
    return new RrdScan.Builder(fleet());
  }
}
