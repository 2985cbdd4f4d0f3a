package dev.millrace.console;

import dev.millrace.api.table.Table;
import dev.millrace.cells.CellText;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.HubTables;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Any of the hub's tables, a page of text at a time. For one thread at a time. */
final class TablePages {
  private static final int PAGE_ROWS = 50;
  private static final int MAX_COLUMNS = 200;
  private static final int MAX_ITEMS = 24;
  private static final int MAX_CHARS = 400;

  /** Its kind is "table" or "subscriber". */
  record Entry(String kind, String name) {}

  record Heading(String name, String type, boolean numeric) {}

  /** The first columns of one page. Null is a null cell. */
  record Page(
      String reading,
      long rowCount,
      int columnCount,
      long firstRow,
      int pageRows,
      List<Heading> columns,
      List<List<@Nullable String>> rows) {}

  private final HubTables hub;

  // Further pages come from the same reading, for as long as no other is made and memory allows.
  private String reading = "";
  private SoftReference<@Nullable Table> last = new SoftReference<>(null);

  TablePages(HubTables hub) {
    this.hub = hub;
  }

  List<Entry> list() throws InterruptedException {
    List<Entry> entries = new ArrayList<>();
    for (List<Column> batch : hub.table("catalog", Map.of()).batches()) {
      for (int row = 0; row < batch.get(0).length(); row++) {
        if (batch.get(0).getString(row).matches("table|subscriber")) {
          entries.add(new Entry(batch.get(0).getString(row), batch.get(1).getString(row)));
        }
      }
    }
    return entries;
  }

  Page page(QueryString given) throws IOException, InterruptedException {
    Table table = reading.equals(given.optional("reading")) ? last.get() : null;
    if (table == null) {
      table = hub.table(given.text("name"), options(given.optional("options")));
      reading = UUID.randomUUID().toString();
      last = new SoftReference<>(table);
    }
    long first =
        Math.min(given.count("page", 0), Math.max(0, table.rowCount() - 1) / PAGE_ROWS) * PAGE_ROWS;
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
        table.rowCount(),
        table.schema().fields().size(),
        first,
        PAGE_ROWS,
        columns,
        rows(table, first, columns.size()));
  }

  /** As after {@code --show NAME:}. */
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
        ? text.substring(0, text.offsetByCodePoints(MAX_CHARS, -1)) + "…"
        : cut ? text.replaceFirst("[\\]}]*$", ",…") : text;
  }
}
