package dev.millrace.console;

import dev.millrace.api.table.Table;
import dev.millrace.cells.CellText;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.text.Ellipsis;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Formats any of the hub's tables as text, one page at a time. For one thread at a time. */
final class TablePages {
  private static final int PAGE_ROWS = 50;
  private static final int MAX_COLUMNS = 200;
  private static final int MAX_ITEMS = 24;
  private static final int MAX_READINGS = 8;
  private static final int MAX_CHARS = 2000;

  /** A table in the list. Its kind is "table" or "subscriber". */
  record Entry(String kind, String name) {}

  record Heading(String name, String type, boolean numeric) {}

  /**
   * One page of a table, limited to its first columns. A null string stands for a null cell.
   *
   * @param reading names this version of the table, so that other pages can come from it
   * @param outdated whether the hub has replaced or dropped the kept table since
   * @param renewed whether the reading that was asked for is gone, so that this page is of a new
   *     one
   */
  record Page(
      String reading,
      boolean outdated,
      boolean renewed,
      long rowCount,
      int columnCount,
      long firstRow,
      int pageRows,
      List<Heading> columns,
      List<List<@Nullable String>> rows) {}

  private record Version(SoftReference<Table> table, boolean kept) {}

  private final HubTables hub;

  /**
   * The versions of tables that were read last, by their ids. Java may free them when memory is
   * short.
   */
  private final Map<String, Version> readings = new LinkedHashMap<>(MAX_READINGS, 1, true);

  TablePages(HubTables hub) {
    this.hub = hub;
  }

  List<Entry> list() throws InterruptedException {

    Set<String> kept = hub.kept().keySet();
    return hub.names().stream()
        .filter(name -> !name.equals("catalog"))
        .map(name -> new Entry(kept.contains(name) ? "table" : "subscriber", name))
        .toList();
  }

  Page page(QueryString given) throws IOException, InterruptedException {
    String name = given.text("name");
    String reading = given.optional("reading", "");
    Version version = readings.get(reading);
    Table table = version == null ? null : version.table.get();
    boolean renewed = table == null && !reading.isEmpty();
    if (version == null || table == null) {
      table = hub.table(name, options(given.optional("options")));
      version = new Version(new SoftReference<>(table), hub.kept().containsKey(name));
      reading = UUID.randomUUID().toString();
      if (readings.size() == MAX_READINGS) {
        readings.remove(readings.keySet().iterator().next());
      }
      readings.put(reading, version);
    }
    boolean outdated = version.kept && !version.table.refersTo(hub.kept().get(name));
    long first = given.firstRow(table.rowCount(), PAGE_ROWS);
    List<Heading> columns =
        table.schema().fields().stream()
            .limit(MAX_COLUMNS)
            .map(
                field ->
                    new Heading(
                        field.name(),
                        field.type().toString(),
                        field.type().kind().isInteger() || field.type().kind().isFloat()))
            .toList();
    return new Page(
        reading,
        outdated,
        renewed,
        table.rowCount(),
        table.schema().fields().size(),
        first,
        PAGE_ROWS,
        columns,
        rows(table, first, columns.size()));
  }

  /** Parses a subscriber's options, written as they are after {@code --show NAME:}. */
  private static Map<String, String> options(@Nullable String text) {
    Map<String, String> options = new HashMap<>();
    for (String option : text == null ? new String[0] : text.split(",(?=\\s*\\w+=)", -1)) {
      String[] parts = option.split("=", 2);
      if (parts.length < 2) {
        throw new HubException("options are KEY=VALUE, with commas between them", true);
      }
      options.put(parts[0].strip(), parts[1].strip());
    }
    return options;
  }

  private static List<List<@Nullable String>> rows(Table table, long first, int columns)
      throws IOException {
    CellText text = new CellText(MAX_ITEMS);
    List<List<@Nullable String>> rows = new ArrayList<>();
    long skip = first;
    for (List<Column> batch : columns == 0 ? List.<List<Column>>of() : table.batches()) {
      int length = batch.get(0).length();
      for (int row = (int) Math.min(skip, length); row < length && rows.size() < PAGE_ROWS; row++) {
        List<@Nullable String> cells = new ArrayList<>();
        for (Column column : batch.subList(0, columns)) {
          cells.add(
              column.resolve(row) == null
                  ? null
                  : brief(text.of(new CellText.Instances(column, row, row + 1)), text.wasCut()));
        }
        rows.add(cells);
      }
      skip = Math.max(0, skip - length);
    }
    return rows;
  }

  private static String brief(String text, boolean cut) {
    return text.length() > MAX_CHARS
        ? Ellipsis.cut(text, MAX_CHARS)
        : cut ? text.replaceFirst("[\\]}]*$", ",…") : text;
  }
}
