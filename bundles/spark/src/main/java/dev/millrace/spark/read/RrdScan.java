package dev.millrace.spark.read;

import dev.millrace.spark.Options;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A read of a {@link Fleet}, narrowed to the columns and rows that a query of Spark's needs. */
final class RrdScan implements SupportsReportStatistics, Batch {
  private final Fleet fleet;
  private final List<Columns.Output> columns;
  private final Set<Filter> pushed;
  private final Filters filters;
  private final List<Split.Group> tasks;

  static final class Builder implements SupportsPushDownFilters, SupportsPushDownRequiredColumns {
    private final Fleet fleet;
    private List<Columns.Output> columns;
    private Filter[] filters = {};

    Builder(Fleet fleet) {
      this.fleet = fleet;
      this.columns = fleet.columns;
    }

    @Override
    public Filter[] pushFilters(Filter[] offered) {
      filters = offered;
      return offered;
    }

    @Override
    public Filter[] pushedFilters() {
      return filters;
    }

    @Override
    public void pruneColumns(StructType required) {
      Set<String> names = Set.of(required.fieldNames());
      columns =
          fleet.columns.stream().filter(column -> names.contains(column.field().name())).toList();
    }

    @Override
    public Scan build() {
      return new RrdScan(fleet, columns, List.of(filters));
    }
  }

  private RrdScan(Fleet fleet, List<Columns.Output> columns, List<Filter> pushed) {
    this.fleet = fleet;
    this.columns = columns;
    this.pushed = Set.copyOf(pushed);
    this.filters = new Filters(pushed, fleet.columns);
    this.tasks =
        Splits.plan(
            fleet,
            filters,
            SparkSession.active().sessionState().conf().filesMaxPartitionBytes(),
            Options.context().defaultParallelism());
  }

  static StructType schemaOf(List<Columns.Output> columns) {
    return new StructType(columns.stream().map(Columns.Output::field).toArray(StructField[]::new));
  }

  @Override
  public StructType readSchema() {
    return schemaOf(columns);
  }

  @Override
  public String description() {
    List<Split> splits = tasks.stream().flatMap(task -> task.splits().stream()).toList();
    return "rrd, files: %d, splits: %d"
        .formatted(
            splits.stream().flatMap(split -> split.files().stream()).distinct().count(),
            splits.size());
  }

  /**
   * Reports the size of the chunks that the tasks may read. The number of rows is unknown until the
   * chunks are joined by time.
   */
  @Override
  public Statistics estimateStatistics() {
    return new Size(
        OptionalLong.of(
            tasks.stream().flatMap(task -> task.splits().stream()).mapToLong(Split::bytes).sum()),
        OptionalLong.empty());
  }

  private record Size(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

  /** Spark runs equal scans only once, such as the two sides of a self-join. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RrdScan scan
        && fleet.equals(scan.fleet)
        && readSchema().equals(scan.readSchema())
        && pushed.equals(scan.pushed);
  }

  @Override
  public int hashCode() {
    return Objects.hash(fleet, readSchema(), pushed);
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return tasks.toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new Request(
        fleet.options, fleet.range.min(), fleet.at, fleet.notNull, columns, filters, fleet.hadoop);
  }
}
