package dev.millrace.sql;

import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.Table;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.Runs;
import dev.millrace.internal.query.CatalogTable;
import dev.millrace.internal.query.UnknownNameException;
import dev.millrace.query.QueryException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that SQL can name: each entity, "recordings", and the tables of the hub. */
final class Tables {
  private static final String RECORDINGS = "recordings";
  private static final Pattern MISSING =
      Pattern.compile("Table with name \"?(.*?)\"? does not exist");

  private final Runs runs;
  private final QueryRequest scope;

  Tables(Runs runs, QueryRequest scope) {
    this.runs = runs;
    this.scope = scope;
  }

  List<String> names() throws InterruptedException {
    return Stream.of(
            runs.entities(scope.choice()).stream()
                .map(EntityPath::parse)
                .filter(entity -> !entity.isWithin(EntityPath.PROPERTIES))
                .map(EntityPath::readable)
                .toList(),
            List.of(RECORDINGS),
            others())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private List<String> others() throws InterruptedException {
    return runs.tableNames().stream().filter(name -> !name.equals(CatalogTable.NAME)).toList();
  }

  /** Finds the columns of each table whose name is among the words. */
  List<SqlTable> namedBy(Words words) throws InterruptedException {
    List<String> others = others();
    Map<String, SqlTable> tables = new LinkedHashMap<>();
    for (String name : words.readsCatalog() ? names() : words.names) {
      String other =
          others.contains(name)
              ? name
              : others.stream().filter(name::equalsIgnoreCase).findAny().orElse(null);
      SqlTable table =
          name.equalsIgnoreCase(RECORDINGS)
              ? SqlTable.of(RECORDINGS, RecordingsTable.of(runs.stores(scope.choice())))
              : other != null ? read(other) : name.startsWith("/") ? entity(name) : null;
      SqlTable rival =
          table == null ? null : tables.putIfAbsent(name.toLowerCase(Locale.ROOT), table);
      if (rival != null
          && table != null
          && !rival.name().equals(table.name())
          && !words.readsCatalog()) {
        throw new QueryException(
            "SQL cannot tell '"
                + rival.name()
                + "' from '"
                + table.name()
                + "', which differ only in case; name one of them at a time");
      }
    }
    return List.copyOf(tables.values());
  }

  private SqlTable read(String name) throws InterruptedException {
    try (QueryResult rows = runs.table(name, Map.of())) {
      return SqlTable.of(name, Table.of(rows));
    }
  }

  /**
   * An entity's table, or null if there is no such entity. That is no error, since the word may be
   * any string that begins with a slash.
   */
  private @Nullable SqlTable entity(String path) {
    try (QueryResult rows = runs.query(scope.forEntity(path, List.of()))) {
      return new SqlTable(
          path, rows.schema().fields(), columns -> runs.query(scope.forEntity(path, columns)));
    } catch (QueryException | HubException e) {
      if (String.valueOf(e.getMessage()).contains(UnknownNameException.ENTITY)) {
        return null;
      }
      throw e;
    }
  }

  /**
   * If DuckDB's error is about an unknown table, returns a better message that suggests similar
   * names. Otherwise returns null.
   */
  @Nullable String suggestion(String error) throws InterruptedException {
    Matcher missing = MISSING.matcher(error);
    if (!missing.find()) {
      return null;
    }
    String name = missing.group(1);
    List<String> near =
        names().stream()
            .map(
                known ->
                    Map.entry(
                        known,
                        distance(name.toLowerCase(Locale.ROOT), known.toLowerCase(Locale.ROOT))))
            .sorted(Map.Entry.comparingByValue())
            .limit(5)
            .map(known -> '"' + known.getKey() + '"')
            .toList();
    return "unknown table \""
        + name
        + "\" in the chosen recordings; the nearest are "
        + String.join(", ", near)
        + ", and SHOW TABLES lists them all";
  }

  /**
   * The edit distance between two names. It is at most 1 if the known name contains the typed one.
   */
  private static int distance(String typed, String known) {
    int[] row = IntStream.rangeClosed(0, known.length()).toArray();
    for (int i = 1; i <= typed.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= known.length(); j++) {
        int replaced = diagonal + (typed.charAt(i - 1) == known.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return known.contains(typed) ? Math.min(1, row[known.length()]) : row[known.length()];
  }
}
