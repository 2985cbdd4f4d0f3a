package dev.millrace.sql;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.arrow.Arrows;
import dev.millrace.chunk.arrow.Field;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Gives DuckDB a view for each table that a statement names.
 *
 * <p>A stream of Arrow batches can be scanned once, and is not told which columns are needed. So
 * the statement is first planned on empty tables, to learn its columns. Only those are fetched. If
 * the plan scans a table twice, its rows are copied into DuckDB, which can spill them.
 */
final class Views {
  private final Connection database;
  private final BufferAllocator allocator;
  private final List<SqlTable> tables;
  private final BiFunction<SqlTable, Map<String, Field>, TableReader> feeds;
  private final List<ArrowArrayStream> streams = new ArrayList<>();

  Views(
      Connection database,
      BufferAllocator allocator,
      List<SqlTable> tables,
      BiFunction<SqlTable, Map<String, Field>, TableReader> feeds) {
    this.database = database;
    this.allocator = allocator;
    this.tables = tables;
    this.feeds = feeds;
  }

  /** A table's columns, under generated names that cannot occur anywhere else in a plan. */
  private Map<String, Field> columnsOf(int table) {
    Map<String, Field> columns = new LinkedHashMap<>();
    for (Field column : tables.get(table).columns()) {
      if (SqlTable.canHold(column.type())) {
        columns.put(own(table) + "c" + columns.size() + "_", column);
      }
    }
    return columns;
  }

  private static String own(int table) {
    return "millrace_" + table + "_";
  }

  /**
   * Creates the views for a statement, without running it. Any step that reads rows goes through
   * the runner, so that it can be cancelled.
   */
  void prepare(String statement, boolean canBePlanned, Runner runner) throws SQLException {
    List<Map<String, String>> types = new ArrayList<>();
    for (int table = 0; table < tables.size(); table++) {
      Map<String, Field> columns = columnsOf(table);
      TableSchema schema = feeds.apply(tables.get(table), columns).schema();
      runner.run(
          "CREATE TEMP TABLE "
              + own(table)
              + " AS FROM "
              + register(new Table(schema, List.of()).reader()));
      types.add(pairs("SELECT column_name, column_type FROM (DESCRIBE " + own(table) + ")"));
      view(table, own(table), columns.keySet(), types.get(table), runner);
    }
    String plan = canBePlanned ? planOnEmptyTables(statement, runner) : null;
    Map<Integer, Map<String, Field>> read = new TreeMap<>();
    for (int table = 0; table < tables.size(); table++) {
      Map<String, Field> columns = columnsOf(table);
      if (plan != null) {
        // A batch needs some column, to have a length.
        String any =
            columns.keySet().stream().filter(plan::contains).findFirst().orElse(own(table) + "c0_");
        boolean isScanned = plan.contains(own(table));
        columns
            .keySet()
            .removeIf(name -> !isScanned || (!name.equals(any) && !plan.contains(name)));
      }
      if (!columns.isEmpty()) {
        read.put(table, columns);
      }
      view(
          table,
          columns.isEmpty()
              ? "(SELECT 1 WHERE error('this table was not read'))"
              : register(feeds.apply(tables.get(table), columns)),
          columns.keySet(),
          types.get(table),
          runner);
      runner.run("DROP TABLE " + own(table));
    }
    if (!read.isEmpty()
        && (plan == null || !scansEachOnce(plan, explain(statement), read.keySet()))) {
      for (Map.Entry<Integer, Map<String, Field>> table : read.entrySet()) {
        runner.run(
            "CREATE TEMP TABLE "
                + own(table.getKey())
                + " AS FROM "
                + register(feeds.apply(tables.get(table.getKey()), table.getValue())));
        view(
            table.getKey(),
            own(table.getKey()),
            table.getValue().keySet(),
            types.get(table.getKey()),
            runner);
      }
    }
  }

  /**
   * Whether DuckDB will read each table's stream exactly once. The final plan does not say which
   * stream a scan reads, and its count of scans is not enough: the optimiser may remove one table's
   * scan while another table is scanned twice. The plan on empty tables names them. A recursive
   * query has one scan in its plan, but runs it in every round.
   */
  private static boolean scansEachOnce(
      String onEmptyTables, String finalPlan, Set<Integer> tables) {
    return count("\"name\": \"ARROW_SCAN", finalPlan) == tables.size()
        && !finalPlan.contains("\"name\": \"REC_CTE")
        && (tables.size() == 1
            || tables.stream().allMatch(table -> count(own(table) + '"', onEmptyTables) == 1));
  }

  private static long count(String part, String plan) {
    return Pattern.compile(part, Pattern.LITERAL).matcher(plan).results().count();
  }

  /** Runs a statement that gives no rows. */
  @FunctionalInterface
  interface Runner {
    void run(String statement) throws SQLException;
  }

  /**
   * Plans the statement on the empty tables, or returns null if DuckDB cannot. Only the optimiser
   * that removes unused columns runs, since the others would see that the tables are empty and
   * remove their scans.
   */
  private @Nullable String planOnEmptyTables(String statement, Runner runner) throws SQLException {
    // Preparing it first gives errors that quote the user's text, without the EXPLAIN before it.
    database.prepareStatement(statement).close();
    runner.run(
        "SET disabled_optimizers = '"
            + String.join(
                ",",
                pairs("SELECT name, name FROM duckdb_optimizers() WHERE name <> 'unused_columns'")
                    .keySet())
            + "'");
    try {
      return explain(statement);
    } catch (SQLException noPlan) {
      return null;
    } finally {
      runner.run("RESET disabled_optimizers");
    }
  }

  private String explain(String statement) throws SQLException {
    return String.join("", pairs("EXPLAIN (FORMAT JSON) " + statement).values());
  }

  private Map<String, String> pairs(String query) throws SQLException {
    Map<String, String> pairs = new LinkedHashMap<>();
    try (Statement asking = database.createStatement();
        ResultSet rows = asking.executeQuery(query)) {
      while (rows.next()) {
        pairs.put(rows.getString(1), rows.getString(2));
      }
    }
    return pairs;
  }

  /**
   * Defines a table's view. A column that is not fetched raises an error if it is used after all,
   * so a mistake in the planning cannot give a wrong answer.
   */
  private void view(
      int table, String source, Set<String> fetched, Map<String, String> types, Runner runner)
      throws SQLException {
    StringJoiner columns = new StringJoiner(", ");
    columnsOf(table)
        .forEach(
            (name, column) ->
                columns.add(
                    (fetched.contains(name)
                            ? name
                            : "CAST(error('this column was not read') AS " + types.get(name) + ")")
                        + " AS "
                        + quoted(column.name())));
    runner.run(
        "CREATE OR REPLACE VIEW "
            + quoted(tables.get(table).name())
            + " AS SELECT "
            + columns
            + " FROM "
            + source);
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private String register(TableReader rows) throws SQLException {
    ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator);
    streams.add(stream);
    Data.exportArrayStream(allocator, Arrows.reader(rows, allocator), stream);
    String name = "millrace_stream" + streams.size();
    database.unwrap(DuckDBConnection.class).registerArrowStream(name, stream);
    return name;
  }

  /** Call it once the database is closed. DuckDB has released the streams that it scanned. */
  void close() {
    for (ArrowArrayStream stream : streams) {
      if (stream.snapshot().release != 0) {
        stream.release();
      }
      stream.close();
    }
    streams.clear();
  }
}
