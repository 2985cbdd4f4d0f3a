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
 * Rerun's dataframe query: one row per time on an index, with a column per timeline and per entity
 * and component. It is immutable; each method gives a changed copy.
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

  /** All entities, with a row for each time at which any has a cell on this timeline. */
  public static DataframeQuery on(String timeline) {
    return new DataframeQuery(timeline);
  }

  /** One row of the static data. */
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

  public DataframeQuery contents(EntityFilter filter) {
    return with(copy -> copy.contents = filter);
  }

  public DataframeQuery range(TimeRange kept) {
    return with(copy -> copy.range = kept);
  }

  /** A row for each of these times, with data or without. It overrides the range and not-null. */
  public DataframeQuery at(Collection<Long> values) {
    return with(copy -> copy.times = List.copyOf(new TreeSet<>(values)));
  }

  /** Fills each null cell with the value in force, which may be from before the range. */
  public DataframeQuery fillLatestAt() {
    return with(copy -> copy.fill = true);
  }

  /**
   * Gives each logged row a row of its own, in order of row id within a time. Otherwise all that
   * share a time make one row, in which each column has its cell with the greatest row id.
   */
  public DataframeQuery allRows() {
    return with(copy -> copy.allRows = true);
  }

  /** Keeps the rows in which this component column has a cell before any filling. */
  public DataframeQuery notNull(String column) {
    return anyNotNull(List.of(column));
  }

  /** Likewise, if any of these columns has one. */
  public DataframeQuery anyNotNull(List<String> columns) {
    return with(copy -> copy.notNull = List.copyOf(columns));
  }

  /** Adds these entities to the contents. */
  public DataframeQuery including(Set<EntityPath> entities) {
    return with(copy -> copy.included = Set.copyOf(entities));
  }

  /**
   * Fills no cell with a value that was logged more than so many of the index's steps, or
   * nanoseconds, earlier.
   */
  public DataframeQuery maxAge(long age) {
    if (age < 0) {
      throw new IllegalArgumentException("an age cannot be " + age);
    }
    return with(copy -> copy.maxAge = age);
  }

  /**
   * In a {@link #table} of the wide form, each temporal column is followed by the times on the
   * index at which its cells were logged.
   */
  public DataframeQuery withLoggedAt() {
    return with(copy -> copy.loggedAt = true);
  }

  /**
   * Picks and orders the columns, without changing the rows. It can also name those left out by
   * default: Clears, and columns of nothing but empty cells.
   */
  public DataframeQuery select(List<String> columns) {
    return with(copy -> copy.selection = List.copyOf(columns));
  }

  /**
   * In a {@link #table}, a column in which every cell has one instance holds those, and no lists. A
   * Clear is then null.
   */
  public DataframeQuery flat() {
    return with(copy -> copy.flat = true);
  }

  /** In a {@link #table}, each entity has rows of its own, with its path in the column "entity". */
  public DataframeQuery inLongForm() {
    return with(copy -> copy.isLong = true);
  }

  /**
   * Columns of nothing but empty cells count as any other, so no chunk is loaded to find the
   * columns.
   */
  public DataframeQuery withEmptyColumns() {
    return with(copy -> copy.emptyColumns = true);
  }

  /**
   * Another query has given the rows before this one's, and with the first of them, in the long
   * form, those of static data.
   */
  public DataframeQuery continuing() {
    return with(copy -> copy.continuing = true);
  }

  /**
   * Ends each batch of {@link #table} at about so many bytes, instead of at 2 MiB. The query holds
   * a few times that while it runs.
   */
  public DataframeQuery inBatchesOf(long bytes) {
    if (bytes < 1) {
      throw new IllegalArgumentException("a batch cannot have " + bytes + " bytes");
    }
    return with(copy -> copy.batchBytes = bytes);
  }

  /** Like {@link #run}, for batches of Arrow columns, which is several times as fast. */
  public QueryResult table(ChunkSource source) {
    return new DataframeTable(this, source);
  }

  /** The earliest time that it asks for. */
  public long earliest() {
    return times == null || times.isEmpty() ? range.min() : times.get(0);
  }

  /**
   * Starts the query. Rows are worked out as they are read.
   *
   * @throws QueryException if it names a timeline or column that the source's contents lack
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
