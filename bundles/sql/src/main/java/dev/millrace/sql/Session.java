package dev.millrace.sql;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.InputException;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.arrow.Arrows;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.query.QueryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/**
 * An in-memory DuckDB database for one statement. It lives until the statement's result is closed.
 */
final class Session implements QueryResult {
  private static final int BATCH_ROWS = 8192;

  private final BufferAllocator allocator = new RootAllocator();
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final List<Feed> feeds = new ArrayList<>();
  private final SpillFolder spill = new SpillFolder();
  private final Connection database;
  private final Statement running;
  private @Nullable Views views;
  private @Nullable ArrowReader reader;
  private TableReader rows = new Table(new TableSchema(List.of(), Map.of()), List.of()).reader();

  /** If {@code streams} is false, DuckDB holds the whole result in memory. */
  Session(long memoryBytes, boolean streams) {
    try {
      Properties settings = new Properties();
      settings.putAll(
          Map.of(
              "memory_limit",
              memoryBytes + "B",
              "temp_directory",
              spill.create().toString(),
              "autoinstall_known_extensions",
              "false",
              "autoload_known_extensions",
              "false",
              DuckDBDriver.JDBC_STREAM_RESULTS,
              String.valueOf(streams)));
      database = new DuckDBDriver().connect("jdbc:duckdb:", settings);
      running = database.createStatement();
      running.execute("SET TimeZone = 'UTC'");
    } catch (SQLException e) {
      spill.close();
      throw new InputException("DuckDB", String.valueOf(e.getMessage()));
    }
    spill.cancelWith(this::cancel);
  }

  void start(String statement, Words words, List<SqlTable> tables) throws SQLException {
    views =
        new Views(
            database,
            allocator,
            tables,
            (table, columns) -> {
              Feed feed = new Feed(table, columns, notes, failure);
              feeds.add(feed);
              return feed;
            });
    tables.forEach(
        table ->
            table.columns().stream()
                .filter(column -> !SqlTable.canHold(column.type()))
                .forEach(
                    column ->
                        notes.add(
                            table.name()
                                + ": column '"
                                + column.name()
                                + "' is left out, since DuckDB cannot hold its type")));

    views.prepare(statement, words.canBePlanned(), running::execute);
    if (running.execute(statement)) {
      reader =
          (ArrowReader)
              running
                  .getResultSet()
                  .unwrap(DuckDBResultSet.class)
                  .arrowExportStream(allocator, BATCH_ROWS);
      try {
        rows = Arrows.table(reader);
      } catch (IOException e) {
        throw new SQLException(e.getMessage(), e);
      }
    }
  }

  /**
   * Whether the driver has lost the real error. It does so when results stream and the statement
   * fails before its first rows.
   */
  boolean hasLostCause(SQLException problem) {
    return failure.get() == null
        && String.valueOf(problem.getMessage()).endsWith("Invalid result set");
  }

  /**
   * Finds the real cause of a failure, which may be an error in reading the rows that DuckDB asked
   * for.
   */
  RuntimeException explain(Exception problem, @Nullable String instead) {
    Throwable own = failure.get();
    if (own instanceof OutOfMemoryError error) {
      throw error;
    }
    String text = String.valueOf(problem.getMessage());
    Matcher start =
        Pattern.compile("(?s).*?((?:[A-Z]\\w+ |of )+Error: (?!Attempting to execute).*)")
            .matcher(text);
    String message = (start.matches() ? start.group(1) : text).replaceFirst("\\}$", "").strip();
    return own instanceof MillraceException cause
        ? cause
        : message.startsWith("Out of Memory")
            ? new InputException(
                "the statement",
                "it needs more memory than it may take, even with temporary files; raise ‹memory-limit›")
            : new QueryException(instead != null ? instead : message);
  }

  @Override
  public TableSchema schema() {
    return rows.schema();
  }

  @Override
  public @Nullable List<Column> next() {
    try {
      List<Column> batch = rows.next();
      if (failure.get() != null) {
        throw explain(new IOException(), null);
      }
      return batch;
    } catch (UncheckedIOException e) {
      throw explain(requireNonNull(e.getCause()), null);
    }
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }

  private void cancel() {
    try {
      running.cancel();
    } catch (SQLException hasEnded) {
      // The statement has ended already.
    }
  }

  @Override
  public void close() {
    try {
      if (reader != null) {
        reader.close();
      }
      database.close();
      Optional.ofNullable(views).ifPresent(Views::close);
      feeds.forEach(Feed::close);
    } catch (IOException | SQLException e) {
      throw explain(e, null);
    } finally {
      spill.close();
    }
  }
}
