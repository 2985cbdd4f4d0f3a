package dev.millrace.cells;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.text.TimeText;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Streams a table as aligned text, CSV or JSON Lines. In the first two, a query's cell with one
 * instance is shown as that value and not as a list. Each method returns the number of rows
 * written.
 */
public final class ResultWriter {
  private final TableReader rows;
  private final List<String> names;
  private final Writer out;

  /** For each column, the type of its times; null unless the column holds a query's times. */
  private final @Nullable TimeType[] times;

  /** For each column, whether it holds a query's cells, which are lists of instances. */
  private final boolean[] cells;

  @FunctionalInterface
  private interface RowWriter {
    void write(List<Column> batch, int row) throws IOException;
  }

  public ResultWriter(TableReader rows, Writer out) {
    this.rows = rows;
    this.out = out;
    List<Field> fields = rows.schema().fields();
    names = fields.stream().map(Field::name).toList();
    times = new TimeType[fields.size()];
    cells = new boolean[fields.size()];
    for (int i = 0;
        i < fields.size() && rows.schema().metadata().containsKey(TableSchema.QUERY_INDEX);
        i++) {
      Map<String, String> metadata = fields.get(i).metadata();
      times[i] =
          ("index".equals(metadata.get(MetadataKeys.KIND))
                  || metadata.containsKey(TableSchema.TIMES))
              ? TimeType.of(fields.get(i).type())
              : null;
      cells[i] =
          fields.get(i).type().kind() == TypeKind.LIST && !metadata.containsKey(TableSchema.FLAT);
    }
  }

  private long forEachRow(RowWriter writer) throws IOException {
    long count = 0;
    for (List<Column> batch = rows.next(); batch != null; batch = rows.next()) {
      for (int row = 0; !batch.isEmpty() && row < batch.get(0).length(); row++, count++) {
        writer.write(batch, row);
      }
    }
    return count;
  }

  /** Null for a null cell or value. */
  private CellText.@Nullable Instances instances(List<Column> batch, int column, int row) {
    Column values = batch.get(column);
    return values.resolve(row) == null
        ? null
        : cells[column]
            ? new CellText.Instances(values.child(0), values.start(row), values.end(row))
            : new CellText.Instances(values, row, row + 1);
  }

  private static String readable(Field column) {
    String entity = column.metadata().get(MetadataKeys.ENTITY_PATH);
    return entity == null
        ? column.name()
        : column.name().replace(entity, EntityPath.parse(entity).readable());
  }

  public long table() throws IOException {
    TextTable table =
        new TextTable(
            out,
            rows.schema().fields().stream().map(ResultWriter::readable).toList(),
            TextTable.MAX_WIDTH);
    CellText text = new CellText(TextTable.MAX_WIDTH);
    long count =
        forEachRow(
            (batch, row) -> {
              List<String> values = new ArrayList<>();
              for (int i = 0; i < batch.size(); i++) {
                CellText.Instances value = instances(batch, i, row);
                TimeType time = times[i];
                values.add(
                    value == null
                        ? ""
                        : time != null
                            ? TimeText.format(time, batch.get(i).getLong(row))
                            : text.of(value));
              }
              table.row(values);
            });
    table.finish();
    return count;
  }

  public long csv(Csv csv) throws IOException {
    CellText text = new CellText(Long.MAX_VALUE);
    out.write(names.stream().map(csv::text).collect(Collectors.joining(",", "", "\n")));
    return forEachRow(
        (batch, row) -> {
          for (int i = 0; i < batch.size(); i++) {
            out.write(i > 0 ? "," : "");
            CellText.Instances value = instances(batch, i, row);
            TimeType time = times[i];
            if (value != null && time != null) {
              out.write(exact(time, batch.get(i).getLong(row)));
            } else if (value != null) {
              String string = value.loneString();
              out.write(string != null ? csv.text(string) : Csv.quoted(text.of(value)));
            }
          }
          out.write('\n');
        });
  }

  public long jsonLines() throws IOException {
    Json json = new Json();
    return forEachRow(
        (batch, row) -> {
          out.write(json.text(target -> writeRow(target, batch, row)));
          out.write('\n');
        });
  }

  private void writeRow(JsonGenerator json, List<Column> batch, int row) throws IOException {
    json.writeStartObject();
    for (int i = 0; i < batch.size(); i++) {
      json.writeFieldName(names.get(i));
      TimeType time = times[i];
      if (time != null) {
        writeTime(json, time, batch.get(i).isNull(row) ? null : batch.get(i).getLong(row));
      } else {
        new CellJson(json, Long.MAX_VALUE).value(batch.get(i), row);
      }
    }
    json.writeEndObject();
  }

  /**
   * Writes a time without rounding: a sequence as a whole number, a duration as seconds, and a
   * timestamp as an ISO string.
   */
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
