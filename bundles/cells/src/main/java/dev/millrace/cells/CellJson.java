package dev.millrace.cells;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.text.TimeText;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Writes Arrow values as JSON, which is also how tables and CSV show lists and structs. */
public final class CellJson {
  private final JsonGenerator json;

  /** How many more list items may be written. */
  private long budget;

  public CellJson(JsonGenerator json, long maxItems) {
    this.json = json;
    this.budget = maxItems;
  }

  void list(Column items, int from, int to) throws IOException {
    json.writeStartArray();
    for (int i = from; i < to && budget-- > 0; i++) {
      value(items, i);
    }
    json.writeEndArray();
  }

  public void value(Column column, int index) throws IOException {
    Column.Slot slot = column.resolve(index);
    if (slot == null) {
      json.writeNull();
      return;
    }
    Column holder = slot.column();
    int at = slot.index();
    DataType type = holder.type();
    String text = text(slot);
    if (text != null) {
      json.writeString(text);
      return;
    }
    switch (type.kind()) {
      case BOOL -> json.writeBoolean(holder.getBoolean(at));
      case FLOAT16, FLOAT32 -> json.writeNumber((float) holder.getDouble(at));
      case FLOAT64 -> json.writeNumber(holder.getDouble(at));
      case UINT64, DECIMAL -> json.writeNumber(plain(Values.get(holder, at)));
      case DURATION -> json.writeNumber(TimeText.seconds(holder.getLong(at), type.unit()));
      case INTERVAL_DAY_TIME, INTERVAL_MONTH_DAY_NANO ->
          json.writeRawValue(String.valueOf(Values.get(holder, at)).replace(" ", ""));
      case LIST, LARGE_LIST, LIST_VIEW, LARGE_LIST_VIEW, FIXED_LIST, MAP ->
          list(holder.child(0), holder.start(at), holder.end(at));
      case STRUCT -> {
        json.writeStartObject();
        for (int i = 0; i < type.children().size(); i++) {
          field(holder, i, at);
        }
        json.writeEndObject();
      }
      case SPARSE_UNION, DENSE_UNION -> {
        json.writeStartObject();
        field(holder, holder.variant(at), holder.variantIndex(at));
        json.writeEndObject();
      }
      default -> json.writeNumber(holder.getLong(at));
    }
  }

  private static String plain(@Nullable Object number) {
    return number instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(number);
  }

  private void field(Column parent, int child, int index) throws IOException {
    json.writeFieldName(parent.type().children().get(child).name());
    value(parent.child(child), index);
  }

  /**
   * Returns the value as a string if JSON shows it as one: text, Base64 for binary data, and ISO
   * 8601 for dates and times. Otherwise returns null.
   */
  public static @Nullable String text(Column.Slot slot) {
    Column column = slot.column();
    int at = slot.index();
    try {
      return switch (column.type().kind()) {
        case UTF8, LARGE_UTF8, UTF8_VIEW -> column.getString(at);
        case BINARY, LARGE_BINARY, BINARY_VIEW, FIXED_BINARY ->
            US_ASCII.decode(Base64.getEncoder().encode(column.getBytes(at))).toString();
        case DATE32 -> LocalDate.ofEpochDay(column.getLong(at)).toString();
        case DATE64 ->
            LocalDate.ofEpochDay(Math.floorDiv(column.getLong(at), 86_400_000L)).toString();
        case TIMESTAMP -> instant(column, at).toString();
        case TIME -> LocalTime.ofInstant(instant(column, at), ZoneOffset.UTC).toString();
        default -> null;
      };
    } catch (DateTimeException beyondTheCalendar) {
      return null;
    }
  }

  private static Instant instant(Column column, int index) {
    long perSecond = BigInteger.TEN.pow(column.type().unit().decimals()).longValue();
    long value = column.getLong(index);
    return Instant.ofEpochSecond(
        value / perSecond, value % perSecond * (1_000_000_000 / perSecond));
  }

  /** Whether it has left list items out. */
  boolean wasCut() {
    return budget < 0;
  }
}
