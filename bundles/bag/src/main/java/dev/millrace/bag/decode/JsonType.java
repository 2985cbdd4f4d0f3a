package dev.millrace.bag.decode;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.jr.ob.JSON;
import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.IOException;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JSON message, as the struct that its JSON Schema describes. A value whose type the schema
 * leaves open stays JSON text, and so does a whole message without a schema.
 */
final class JsonType implements MessageType {
  private static final JsonFactory PARSERS =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  /** Reads the value at which the parser stands. */
  @FunctionalInterface
  private interface Step {
    void read(JsonParser in, ColumnBuilder column) throws IOException;
  }

  private record Plan(DataType type, Step step) {
    void read(JsonParser in, ColumnBuilder column) throws IOException {
      if (in.hasToken(JsonToken.VALUE_NULL)) {
        column.addNull();
      } else {
        step.read(in, column);
      }
    }
  }

  private final String name;
  private final @Nullable Object root;

  JsonType(String name, byte[] schema) {
    this.name = name.isEmpty() ? "json" : name.replace('/', '.');
    try {
      root = schema.length == 0 ? null : JSON.std.anyFrom(schema);
    } catch (IOException e) {
      throw new MalformedDataException("their schema is no JSON: " + reason(e));
    }
  }

  private static String reason(IOException failure) {
    return String.valueOf(
        failure instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : failure.getMessage());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Decoder decoder(@Nullable Predicate<String> needed) {
    Plan plan = plan(root, List.of(), needed != null, new TypeBudget(), 0);
    return Decoder.of(
        plan.type,
        column ->
            (data, at, length) -> {
              try (JsonParser in = PARSERS.createParser(data, at, length)) {
                ByteReader.require(in.nextToken() != null, "it is empty");
                plan.read(in, column);
                ByteReader.require(in.nextToken() == null, "it has more than one JSON value");
              } catch (IOException e) {
                throw new MalformedDataException("its JSON does not fit: " + reason(e));
              }
            });
  }

  private Plan plan(
      @Nullable Object given,
      List<String> references,
      boolean blobs,
      TypeBudget budget,
      int depth) {
    budget.spend(depth);
    Map<?, ?> schema = given instanceof Map<?, ?> map ? map : Map.of();
    if (schema.get("$ref") instanceof String reference
        && reference.startsWith("#/")
        && !references.contains(reference)) {
      Object target = root;
      for (String key : reference.substring(2).split("/", -1)) {
        target = target instanceof Map<?, ?> map ? map.get(key) : null;
      }
      return plan(
          target,
          Stream.concat(references.stream(), Stream.of(reference)).toList(),
          blobs,
          budget,
          depth + 1);
    }
    Object stated = schema.get("type");
    List<?> types =
        (stated instanceof List<?> list ? list.stream() : Stream.ofNullable(stated))
            .filter(type -> !"null".equals(type))
            .toList();
    Object type = types.size() == 1 ? types.get(0) : "";
    if (schema.get("properties") instanceof Map<?, ?> properties && !properties.isEmpty()) {
      Map<String, Plan> plans = new LinkedHashMap<>();
      properties.forEach(
          (key, value) ->
              plans.put(String.valueOf(key), plan(value, references, blobs, budget, depth + 1)));
      return struct(plans);
    }
    return switch (String.valueOf(type)) {
      case "array" -> list(plan(schema.get("items"), references, blobs, budget, depth + 1));
      case "number" ->
          new Plan(
              DataType.of(TypeKind.FLOAT64), (in, column) -> column.addDouble(in.getDoubleValue()));
      case "integer" ->
          new Plan(
              DataType.of(TypeKind.INT64),
              (in, column) -> {
                ByteReader.require(
                    in.hasToken(JsonToken.VALUE_NUMBER_INT)
                        || in.getDoubleValue() == Math.rint(in.getDoubleValue()),
                    "it has a fraction where its schema has an integer");
                column.addLong(in.getLongValue());
              });
      case "boolean" ->
          new Plan(
              DataType.of(TypeKind.BOOL), (in, column) -> column.addBoolean(in.getBooleanValue()));
      case "string" ->
          "base64".equals(schema.get("contentEncoding"))
              ? bytes(blobs)
              : new Plan(
                  DataType.of(TypeKind.UTF8),
                  (in, column) -> {
                    ByteReader.require(
                        in.currentToken().isScalarValue(),
                        "it has an object or an array where its schema has text");
                    Values.add(column, in.getText());
                  });
      default -> new Plan(DataType.of(TypeKind.UTF8), JsonType::asText);
    };
  }

  private static Plan bytes(boolean asBlob) {
    return new Plan(
        asBlob ? Decoder.BLOB : DataType.of(TypeKind.BINARY),
        (in, column) -> {
          byte[] bytes = in.getBinaryValue();
          if (asBlob) {
            Decoder.BYTES.into(column).read(bytes, 0, bytes.length);
          } else {
            Values.add(column, bytes);
          }
        });
  }

  private static void asText(JsonParser in, ColumnBuilder column) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = PARSERS.createGenerator(text)) {
      out.copyCurrentStructure(in);
    }
    Values.add(column, text.toString());
  }

  private static Plan list(Plan item) {
    return new Plan(
        DataType.listOf(item.type),
        (in, column) -> {
          ByteReader.require(
              in.hasToken(JsonToken.START_ARRAY), "it has no array where its schema has one");
          while (in.nextToken() != JsonToken.END_ARRAY) {
            item.read(in, column.items());
          }
          column.endList();
        });
  }

  /** A key that the schema lacks would be lost, so it is refused. */
  private static Plan struct(Map<String, Plan> properties) {
    List<String> keys = List.copyOf(properties.keySet());
    List<Plan> plans = List.copyOf(properties.values());
    Map<String, Integer> places =
        IntStream.range(0, keys.size())
            .boxed()
            .collect(Collectors.toMap(keys::get, place -> place));
    return new Plan(
        DataType.struct(
            IntStream.range(0, keys.size())
                .mapToObj(i -> new Field(keys.get(i), plans.get(i).type, true))
                .toList()),
        (in, column) -> {
          ByteReader.require(
              in.hasToken(JsonToken.START_OBJECT), "it has no object where its schema has one");
          for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
            Integer place = places.get(key);
            if (place == null || column.field(place).length() > column.length()) {
              throw new MalformedDataException(
                  "its key '"
                      + key
                      + "' is "
                      + (place == null ? "not in its schema" : "there twice"));
            }
            in.nextToken();
            plans.get(place).read(in, column.field(place));
          }
          for (int i = 0; i < keys.size(); i++) {
            if (column.field(i).length() == column.length()) {
              column.field(i).addNull();
            }
          }
          column.endStruct();
        });
  }
}
