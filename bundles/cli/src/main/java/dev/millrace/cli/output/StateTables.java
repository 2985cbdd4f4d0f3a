package dev.millrace.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.cells.CellJson;
import dev.millrace.cells.Json;
import dev.millrace.cells.TextTable;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;

/** Shows a subscriber's table. */
public final class StateTables {
  private StateTables() {}

  /**
   * Prints the table as text. No value is cut short, since some tables exist to show a long list of
   * buckets.
   */
  public static void print(StateTable state, Writer out) throws IOException {
    TextTable table =
        new TextTable(out, state.fields().stream().map(Field::name).toList(), Integer.MAX_VALUE);
    Json json = new Json();
    for (int row = 0; row < state.rowCount(); row++) {
      List<String> values = new ArrayList<>();
      for (Column column : state.columns()) {
        Column.Slot slot = column.resolve(row);
        String text = slot == null ? "" : CellJson.text(slot);
        int at = row;
        values.add(
            text != null
                ? text
                : json.text(target -> new CellJson(target, Long.MAX_VALUE).value(column, at)));
      }
      table.row(values);
    }
    table.finish();
  }

  /** As an array with an object per row. */
  public static void write(StateTable state, JsonGenerator json) throws IOException {
    json.writeStartArray();
    for (int row = 0; row < state.rowCount(); row++) {
      json.writeStartObject();
      for (int i = 0; i < state.fields().size(); i++) {
        json.writeFieldName(state.fields().get(i).name());
        new CellJson(json, Long.MAX_VALUE).value(state.columns().get(i), row);
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
