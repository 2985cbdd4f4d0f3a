package dev.millrace.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.query.DataframeColumn;
import dev.millrace.query.DataframeCursor;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a dataframe query as text. Each method returns the number of rows. */
public final class ResultWriter {
  private final DataframeCursor rows;
  private final List<DataframeColumn> columns;
  private final List<String> names;
  private final Writer out;

  public ResultWriter(DataframeCursor rows, Writer out) {
    this.rows = rows;
    this.columns = rows.columns();
    this.names = columns.stream().map(DataframeColumn::name).toList();
    this.out = out;
  }

  public long table() throws IOException {
    Table table = new Table(out, names, Table.MAX_WIDTH);
    CellText cells = new CellText(Table.MAX_WIDTH);
    long count = 0;
    for (; rows.next(); count++) {
      List<String> values = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        if (columns.get(i) instanceof DataframeColumn.Times times) {
          Long time = rows.time(i);
          values.add(time == null ? "" : TimeText.format(times.timeline().type(), time));
        } else {
          Cell cell = rows.cell(i);
          values.add(cell == null ? "" : cells.of(cell));
        }
      }
      table.row(values);
    }
    table.finish();
    return count;
  }

  public long csv(Csv csv) throws IOException {
    CellText cells = new CellText(Long.MAX_VALUE);
    out.write(names.stream().map(csv::text).collect(Collectors.joining(",", "", "\n")));
    long count = 0;
    for (; rows.next(); count++) {
      for (int i = 0; i < columns.size(); i++) {
        if (i > 0) {
          out.write(',');
        }
        out.write(csvField(i, csv, cells));
      }
      out.write('\n');
    }
    return count;
  }

  private String csvField(int column, Csv csv, CellText cells) throws IOException {
    if (columns.get(column) instanceof DataframeColumn.Times times) {
      Long time = rows.time(column);
      return time == null ? "" : exact(times.timeline().type(), time);
    }
    Cell cell = rows.cell(column);
    if (cell == null) {
      return "";
    }
    String string = CellText.loneString(cell);
    return string != null ? csv.text(string) : Csv.quoted(cells.of(cell));
  }

  public long jsonLines() throws IOException {
    Json json = new Json();
    long count = 0;
    for (; rows.next(); count++) {
      out.write(json.text(this::writeRow));
      out.write('\n');
    }
    return count;
  }

  private void writeRow(JsonGenerator json) throws IOException {
    json.writeStartObject();
    for (int i = 0; i < columns.size(); i++) {
      json.writeFieldName(names.get(i));
      if (columns.get(i) instanceof DataframeColumn.Times times) {
        writeTime(json, times.timeline().type(), rows.time(i));
      } else {
        Cell cell = rows.cell(i);
        if (cell == null) {
          json.writeNull();
        } else {
          new CellJson(json, Long.MAX_VALUE)
              .list(cell.values(), cell.start(), cell.start() + cell.size());
        }
      }
    }
    json.writeEndObject();
  }

  /** A count, a number of seconds, or an ISO string: each as exact as the time itself. */
  public static void writeTime(JsonGenerator json, TimeType type, @Nullable Long time)
      throws IOException {
    if (time == null) {
      json.writeNull();
    } else if (type == TimeType.TIMESTAMP) {
      json.writeString(exact(type, time));
    } else {
      json.writeNumber(exact(type, time));
    }
  }

  private static String exact(TimeType type, long time) {
    return type == TimeType.DURATION
        ? TimeText.seconds(time, TimeResolution.NANOSECOND)
        : TimeText.format(type, time);
  }
}
