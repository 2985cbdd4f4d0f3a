package dev.millrace.converter.jsonl;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.Limits;
import dev.millrace.dataframe.text.Dates;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The type that fits all the values seen under one key. If the values are of different kinds, they
 * are kept as JSON text.
 */
final class Shape {
  private enum Kind {
    NULL,
    BOOLEAN,
    WHOLE,
    FRACTION,
    DATE,
    TEXT,
    LIST,
    OBJECT,
    MIXED
  }

  /** By name, in order of first appearance. A list's items have the empty name. */
  final Map<String, Shape> children = new LinkedHashMap<>();

  private Kind kind = Kind.NULL;

  /** Whether it has a whole number that a float64 would round. */
  private boolean large;

  private boolean hasZone;
  private boolean lacksZone;

  /** Whether fractions are kept as text, so that they stay exact. */
  boolean exact;

  private final TextHints.@Nullable DateOrder order;

  Shape(TextHints.@Nullable DateOrder order) {
    this.order = order;
  }

  void see(JsonNode value) {
    Kind found =
        value.isNull()
            ? Kind.NULL
            : value.isBoolean()
                ? Kind.BOOLEAN
                : value.isArray()
                    ? Kind.LIST
                    : value.isObject()
                        ? Kind.OBJECT
                        : value.isIntegralNumber()
                            ? value.canConvertToLong() ? Kind.WHOLE : Kind.MIXED
                            : value.isNumber()
                                ? Kind.FRACTION
                                : kind != Kind.TEXT && date(value) != Dates.NONE
                                    ? Kind.DATE
                                    : Kind.TEXT;
    EnumSet<Kind> both = EnumSet.of(kind, found);
    both.remove(Kind.NULL);
    kind =
        both.size() <= 1
            ? both.stream().findAny().orElse(Kind.NULL)
            : both.equals(EnumSet.of(Kind.WHOLE, Kind.FRACTION))
                ? Kind.FRACTION
                : both.equals(EnumSet.of(Kind.DATE, Kind.TEXT)) ? Kind.TEXT : Kind.MIXED;
    if (found == Kind.DATE) {
      hasZone |= Dates.hasZone(value.asText());
      lacksZone |= !Dates.hasZone(value.asText());
    }
    large |= found == Kind.WHOLE && Math.abs(value.asLong()) > 1L << 53;
    kind = large && kind == Kind.FRACTION ? Kind.MIXED : kind;
    if (kind == Kind.LIST) {
      value.forEach(item -> child("").see(item));
    } else if (kind == Kind.OBJECT) {
      value.properties().forEach(field -> child(field.getKey()).see(field.getValue()));
    }
  }

  /**
   * Reads a date. Unless the user gave an order of day and month, an ambiguous date is not read.
   */
  private long date(JsonNode value) {
    String text = value.asText();
    if (text.length() >= 10 && text.charAt(4) == '-') {
      return Dates.parse(text, TextHints.DateOrder.YEAR_FIRST);
    }
    long[] readings =
        (order != null ? Stream.of(order) : Stream.of(TextHints.DateOrder.values()))
            .mapToLong(one -> Dates.parse(text, one))
            .filter(time -> time != Dates.NONE)
            .distinct()
            .toArray();
    return readings.length == 1 ? readings[0] : Dates.NONE;
  }

  private Shape child(String name) {
    Limits.check("the number of keys", children.size(), Limits.COLUMNS - 1);
    return children.computeIfAbsent(name, unused -> new Shape(order));
  }

  /** The number of values that one row takes in memory, counting nulls. */
  long leaves() {
    return 1 + children.values().stream().mapToLong(Shape::leaves).sum();
  }

  boolean isMixed() {
    return kind == Kind.MIXED;
  }

  DataType type() {
    return switch (kind) {
      case BOOLEAN -> DataType.of(TypeKind.BOOL);
      case WHOLE -> DataType.of(TypeKind.INT64);
      case FRACTION -> DataType.of(exact ? TypeKind.UTF8 : TypeKind.FLOAT64);
      case DATE -> DataType.timestamp(TimeResolution.NANOSECOND, "");
      case NULL, TEXT, MIXED -> DataType.of(TypeKind.UTF8);
      case LIST -> DataType.listOf(child("").type());
      case OBJECT ->
          children.isEmpty()
              ? DataType.of(TypeKind.UTF8)
              : DataType.struct(
                  fields().stream()
                      .map(field -> new Field(field.name(), field.type(), true))
                      .toList());
    };
  }

  private Map<String, String> metadata() {
    return kind == Kind.DATE && hasZone
        ? Map.of(TableSchema.ZONES, lacksZone ? "some" : "all")
        : Map.of();
  }

  List<Field> fields() {
    return children.entrySet().stream()
        .map(
            field ->
                new Field(
                    field.getKey(), field.getValue().type(), true, field.getValue().metadata()))
        .toList();
  }

  /** As {@link Values#add} takes it. */
  @Nullable Object convert(@Nullable JsonNode value) {
    if (value == null || value.isNull()) {
      return null;
    }
    return switch (kind) {
      case BOOLEAN -> value.asBoolean();
      case WHOLE -> value.asLong();
      case FRACTION -> exact ? value.asText() : (Object) value.asDouble();
      case DATE -> date(value);
      case NULL, TEXT, MIXED -> value.isTextual() ? value.asText() : value.toString();
      case LIST -> {
        List<@Nullable Object> items = new ArrayList<>();
        value.forEach(item -> items.add(child("").convert(item)));
        yield items;
      }
      case OBJECT -> {
        Map<String, @Nullable Object> fields = new HashMap<>();
        children.forEach((name, shape) -> fields.put(name, shape.convert(value.get(name))));
        yield children.isEmpty() ? value.toString() : fields;
      }
    };
  }
}
