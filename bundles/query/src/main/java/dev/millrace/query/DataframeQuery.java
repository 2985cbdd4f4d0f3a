package dev.millrace.query;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.table.QueryResult;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Rerun's dataframe query. The result has one row for each time on one timeline, which is called
 * the index. It has a column for each timeline, and for each component of each entity. A query is
 * immutable: each method returns a changed copy.
 */
public final class DataframeQuery {
  final @Nullable String index;
  EntityFilter contents = EntityFilter.ALL;
  TimeRange range = TimeRange.ALL;
  @Nullable List<Long> times;
  boolean fill;
  boolean allRows;
  boolean flat;
  boolean isLong;
  boolean emptyColumns;
  boolean continuing;
  long batchBytes = 2 << 20;
  List<String> notNull = List.of();
  Set<EntityPath> included = Set.of();
  boolean loggedAt;

  /** Negative if any age will do. */
  long maxAge = -1;

  @Nullable List<String> selection;

  private DataframeQuery(@Nullable String index) {
    this.index = index;
  }

  /**
   * Starts a query of all entities, with a row for each time at which any entity has a cell on this
   * timeline.
   */
  public static DataframeQuery on(String timeline) {
    return new DataframeQuery(timeline);
  }

  /** Starts a query whose result is one row that holds the static data. */
  public static DataframeQuery ofStatic() {
    return new DataframeQuery(null);
  }

  private DataframeQuery with(Consumer<DataframeQuery> change) {
    DataframeQuery copy = new DataframeQuery(index);
    copy.contents = contents;
    copy.range = range;
    copy.times = times;
    copy.fill = fill;
    copy.allRows = allRows;
    copy.flat = flat;
    copy.isLong = isLong;
    copy.emptyColumns = emptyColumns;
    copy.continuing = continuing;
    copy.batchBytes = batchBytes;
    copy.notNull = notNull;
    copy.included = included;
    copy.loggedAt = loggedAt;
    copy.maxAge = maxAge;
    copy.selection = selection;
    change.accept(copy);
    return copy;
  }

  /** Restricts the query to the entities that a filter matches. */
  public DataframeQuery contents(EntityFilter filter) {
    return with(copy -> copy.contents = filter);
  }

  /** Restricts the query to a range of times on the index. */
  public DataframeQuery range(TimeRange kept) {
    return with(copy -> copy.range = kept);
  }

  /**
   * Gives one row for each of these times, whether or not anything was logged then. This overrides
   * {@link #range} and {@link #notNull}.
   */
  public DataframeQuery at(Collection<Long> values) {
    return with(copy -> copy.times = List.copyOf(new TreeSet<>(values)));
  }

  /**
   * Fills each null cell with the component's latest earlier value, which may be from before the
   * range.
   */
  public DataframeQuery fillLatestAt() {
    return with(copy -> copy.fill = true);
  }

  /**
   * Gives each logged row its own row in the result, in order of row id within one time. By
   * default, all logged rows with the same time become one row, in which each column has the cell
   * with the greatest row id.
   */
  public DataframeQuery allRows() {
    return with(copy -> copy.allRows = true);
  }

  /** Keeps the rows in which this component column has a cell before any filling. */
  public DataframeQuery notNull(String column) {
    return anyNotNull(List.of(column));
  }

  /** Keeps the rows in which any of these component columns has a cell before any filling. */
  public DataframeQuery anyNotNull(List<String> columns) {
    return with(copy -> copy.notNull = List.copyOf(columns));
  }

  /** Adds these entities to the contents. */
  public DataframeQuery including(Set<EntityPath> entities) {
    return with(copy -> copy.included = Set.copyOf(entities));
  }

  /**
   * Limits {@link #fillLatestAt} to values that were logged at most {@code age} earlier. The age is
   * in steps if the index is a sequence, and otherwise in nanoseconds.
   */
  public DataframeQuery maxAge(long age) {
    if (age < 0) {
      throw new IllegalArgumentException("an age cannot be " + age);
    }
    return with(copy -> copy.maxAge = age);
  }

  /**
   * In a {@link #table}, adds a column after each temporal component, with the time on the index at
   * which each cell was logged. This has no effect in the {@linkplain #inLongForm long form}.
   */
  public DataframeQuery withLoggedAt() {
    return with(copy -> copy.loggedAt = true);
  }

  /**
   * Selects and orders the columns by name, without changing the rows. The selection may include
   * columns that are left out by default: Clears, and columns that have only empty cells.
   */
  public DataframeQuery select(List<String> columns) {
    return with(copy -> copy.selection = List.copyOf(columns));
  }

  /**
   * In a {@link #table}, unwraps each column in which every cell has one instance, so that the
   * column holds instances instead of lists. A cleared cell is then null.
   */
  public DataframeQuery flat() {
    return with(copy -> copy.flat = true);
  }

  /**
   * In a {@link #table}, gives each entity its own rows, with the entity's path in the column
   * "entity". Entities then share the columns of their components.
   */
  public DataframeQuery inLongForm() {
    return with(copy -> copy.isLong = true);
  }

  /**
   * Includes columns that have only empty cells. No chunk then has to be loaded to find the
   * columns.
   */
  public DataframeQuery withEmptyColumns() {
    return with(copy -> copy.emptyColumns = true);
  }

  /**
   * Marks this query as the continuation of another, which has returned the earlier rows. In the
   * long form, the rows of entities that have only static data came with that query's first row,
   * and are not repeated.
   */
  public DataframeQuery continuing() {
    return with(copy -> copy.continuing = true);
  }

  /**
   * Ends each batch of a {@link #table} at about {@code bytes}, instead of at 2 MiB. A running
   * query holds a few times that much memory.
   */
  public DataframeQuery inBatchesOf(long bytes) {
    if (bytes < 1) {
      throw new IllegalArgumentException("a batch cannot have " + bytes + " bytes");
    }
    return with(copy -> copy.batchBytes = bytes);
  }

  /** Like {@link #run}, but returns batches of Arrow columns, which is several times as fast. */
  public QueryResult table(ChunkSource source) {
    return new DataframeTable(this, source);
  }

  /** The earliest time on the index that the query asks for. */
  public long earliest() {
    return times == null || times.isEmpty() ? range.min() : times.get(0);
  }

  /**
   * Starts the query. Rows are computed as they are read.
   *
   * @throws QueryException if the query names a timeline that the source lacks, or a column that
   *     the selected entities lack
   */
  public DataframeCursor run(ChunkSource source) {
    return new DataframeCursor(this, source);
  }

  /**
   * Looks a timeline up by name.
   *
   * @throws QueryException if there is none
   */
  public static Timeline timeline(List<Timeline> known, String name) {
    for (Timeline timeline : known) {
      if (timeline.name().equals(name)) {
        return timeline;
      }
    }
    throw new QueryException("timeline", name, known.stream().map(Timeline::name).toList());
  }
}
