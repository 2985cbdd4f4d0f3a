package dev.millrace.internal.dataframe;

import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the numbers, lists of numbers and flags in a column of text. In a long table each entity
 * gets a type of its own, by most of its values in the first batch that has any. A value that is
 * not of that type stays text. For one thread.
 */
final class TextValues {
  static final DataType NUMBERS = DataType.listOf(DataType.of(TypeKind.FLOAT64));
  static final DataType FLAGS = DataType.of(TypeKind.BOOL);
  static final DataType TEXTS = DataType.of(TypeKind.UTF8);

  /**
   * Leaves out numbers with a leading zero, which are ids, and those with more than 15 digits
   * before the point, which a float would round.
   */
  private static final Pattern NUMBER =
      Pattern.compile(
          "[-+]?(?:(?:0|[1-9]\\d{0,14})(?:\\.\\d*)?|\\.\\d+)(?:[eE][-+]?\\d{1,3})?|NaN|[-+]?Infinity");

  private static final Pattern HEX = Pattern.compile("0[xX]\\p{XDigit}{1,13}");
  private static final Pattern BETWEEN = Pattern.compile("\\s*[,;]\\s*|\\s+");

  private enum Kind {
    TEXT,
    NUMBERS,
    FLAG
  }

  private final int column;
  private final int entityColumn;
  private final boolean decimalComma;
  private final Map<Object, Kind> kinds = new HashMap<>();

  /** The entity column is negative if there is none. */
  TextValues(int column, Field field, int entityColumn) {
    this.column = column;
    this.entityColumn = entityColumn;
    this.decimalComma = field.metadata().containsKey(TableSchema.DECIMAL_COMMA);
  }

  /**
   * Whether the first batch has shown that a table without an entity column has no numbers here.
   */
  boolean isText(List<Column> first) {
    split(first);
    return entityColumn < 0 && kinds.getOrDefault("", Kind.NUMBERS) != Kind.NUMBERS;
  }

  /**
   * Three columns, of {@link #NUMBERS}, {@link #FLAGS} and {@link #TEXTS}, of which at most one has
   * a value in each row.
   */
  List<Column> split(List<Column> batch) {
    Column texts = batch.get(column);
    List<@Nullable Object> values = new ArrayList<>();
    Map<Object, int[]> votes = new HashMap<>();
    for (int row = 0; row < texts.length(); row++) {
      Object value = Values.get(texts, row) instanceof String text ? typed(text) : null;
      values.add(value);
      if (value != null && !kinds.containsKey(entity(batch, row))) {
        votes
            .computeIfAbsent(entity(batch, row), unused -> new int[Kind.values().length])[
            place(kindOf(value))]++;
      }
    }
    votes.forEach(
        (entity, counts) ->
            kinds.put(
                entity,
                Collections.max(
                    List.of(Kind.values()), Comparator.comparingInt(kind -> counts[place(kind)]))));
    List<ColumnBuilder> parts = Stream.of(NUMBERS, FLAGS, TEXTS).map(ColumnBuilder::new).toList();
    for (int row = 0; row < texts.length(); row++) {
      Object value = values.get(row);
      Kind kind =
          value != null && kindOf(value) == kinds.get(entity(batch, row))
              ? kindOf(value)
              : Kind.TEXT;
      Values.add(parts.get(0), kind == Kind.NUMBERS ? value : null);
      Values.add(parts.get(1), kind == Kind.FLAG ? value : null);
      Values.add(parts.get(2), kind == Kind.TEXT && value != null ? Values.get(texts, row) : null);
    }
    return parts.stream().map(ColumnBuilder::view).toList();
  }

  private static int place(Kind kind) {
    return kind == Kind.TEXT ? 0 : kind == Kind.NUMBERS ? 1 : 2;
  }

  private Object entity(List<Column> batch, int row) {
    return entityColumn < 0
        ? ""
        : Objects.requireNonNullElse(Values.get(batch.get(entityColumn), row), "");
  }

  private static Kind kindOf(Object value) {
    return value instanceof List<?>
        ? Kind.NUMBERS
        : value instanceof Boolean ? Kind.FLAG : Kind.TEXT;
  }

  /** A list of numbers, a Boolean, or else the text itself. */
  private Object typed(String given) {
    String text = given.strip();
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Boolean.valueOf(text);
    }
    boolean isList =
        text.length() > 1
            && ((text.startsWith("[") && text.endsWith("]"))
                || (text.startsWith("(") && text.endsWith(")") && text.contains(",")));
    String inner =
        isList
            ? text.substring(1, text.length() - 1).strip()
            : decimalComma ? text.replace(',', '.') : text;
    List<Double> numbers = new ArrayList<>();
    for (String item :
        !isList
            ? new String[] {inner}
            : inner.isEmpty() ? new String[0] : BETWEEN.split(inner, 0)) {
      if (NUMBER.matcher(item).matches()) {
        numbers.add(Double.valueOf(item));
      } else if (HEX.matcher(item).matches()) {
        numbers.add((double) Long.parseLong(item.substring(2), 16));
      } else if (item.equalsIgnoreCase("nan")) {
        numbers.add(Double.NaN);
      } else {
        return given;
      }
    }
    return numbers;
  }
}
