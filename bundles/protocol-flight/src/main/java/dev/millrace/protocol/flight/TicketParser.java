package dev.millrace.protocol.flight;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.internal.transport.Ticket;
import dev.millrace.query.QueryException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the tickets that clients write. */
final class TicketParser {
  private TicketParser() {}

  /** Parses a ticket, or throws a {@link MillraceException} that says what is wrong with it. */
  static Ticket read(byte[] json) {
    JsonNode given;
    try {
      given = JsonCodec.read(json, JsonNode.class);
    } catch (MalformedDataException e) {
      throw notOne();
    }
    if (!given.isObject()) {
      throw notOne();
    }
    Map<String, JsonNode> values = new HashMap<>();
    for (Map.Entry<String, JsonNode> entry : given.properties()) {
      String key = entry.getKey().replace('-', '_');
      if (!Ticket.KEYS.contains(key)) {
        throw new QueryException("key", entry.getKey(), Ticket.KEYS);
      } else if (!entry.getValue().isNull()) {
        values.put(key, entry.getValue());
      }
    }
    Fields fields = new Fields(values);
    if (values.containsKey("table")
        ? !Set.of("table", "options").containsAll(values.keySet())
        : values.containsKey("options")) {
      throw new QueryException(
          "a ticket has the keys of a query, or else \"table\" and perhaps \"options\"");
    }
    return new Ticket(
        new QueryRequest(
            new RecordingChoice(
                fields.texts("recording"),
                fields.pairs("property"),
                fields.text("since"),
                fields.text("until")),
            fields.text("entity"),
            fields.text("index"),
            fields.texts("contents"),
            new Span(
                fields.text("from"),
                fields.text("to"),
                fields.text("around"),
                fields.text("window")),
            fields.texts("at"),
            fields.text("max_age"),
            fields.text("not_null"),
            fields.texts("select"),
            Stream.of(QueryRequest.Flag.values())
                .filter(flag -> fields.flag(flag.key()))
                .collect(Collectors.toSet())),
        fields.text("table"),
        fields.object("options"));
  }

  private static QueryException notOne() {
    return new QueryException(
        "a ticket is a JSON object, such as {\"recording\": \"drive\", \"index\": \"frame\"} or {\"table\": \"catalog\"}");
  }

  private record Fields(Map<String, JsonNode> values) {
    private static String text(String key, JsonNode value) {
      if (value.isContainerNode() || value.isNull()) {
        throw new QueryException("the ticket's \"" + key + "\" must be text or a number");
      }
      return value.asText();
    }

    @Nullable String text(String key) {
      JsonNode value = values.get(key);
      return value == null ? null : text(key, value);
    }

    List<String> texts(String key) {
      JsonNode value = values.get(key);
      return value == null
          ? List.of()
          : (value.isArray() ? value.valueStream() : Stream.of(value))
              .map(item -> text(key, item))
              .toList();
    }

    /** Reads KEY=VALUE pairs, given as texts or as a JSON object. */
    List<String> pairs(String key) {
      JsonNode value = values.get(key);
      return value == null || !value.isObject()
          ? texts(key)
          : object(key).entrySet().stream()
              .map(pair -> pair.getKey() + "=" + pair.getValue())
              .toList();
    }

    boolean flag(String key) {
      JsonNode value = values.get(key);
      if (value != null && !value.isBoolean()) {
        throw new QueryException("the ticket's \"" + key + "\" must be true or false");
      }
      return value != null && value.booleanValue();
    }

    Map<String, String> object(String key) {
      JsonNode value = values.get(key);
      if (value != null && !value.isObject()) {
        throw new QueryException("the ticket's \"" + key + "\" must be an object");
      }
      return value == null
          ? Map.of()
          : value
              .propertyStream()
              .collect(
                  Collectors.toMap(
                      Map.Entry::getKey, entry -> text(entry.getKey(), entry.getValue())));
    }
  }
}
