package dev.millrace.internal.transport;

import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Span;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a Flight ticket asks for: a query, or else a table by its name. It is a JSON object whose
 * keys are the flags of {@code query}.
 *
 * @param options the options of a subscriber's table
 */
public record Ticket(QueryRequest query, @Nullable String table, Map<String, String> options) {
  public static final List<String> KEYS =
      Stream.of(
              List.copyOf(
                  entries(QueryRequest.of(RecordingChoice.ALL, null, List.of(), Span.ALL))
                      .keySet()),
              List.of("table", "options"))
          .flatMap(List::stream)
          .toList();

  public static byte[] of(QueryRequest query) {
    return JsonCodec.write(entries(query));
  }

  private static Map<String, @Nullable Object> entries(QueryRequest query) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    object.put("recording", query.choice().names());
    object.put("property", query.choice().properties());
    object.put("since", query.choice().since());
    object.put("until", query.choice().until());
    object.put("entity", query.entity());
    object.put("index", query.index());
    object.put("contents", query.contents());
    object.put("from", query.span().from());
    object.put("to", query.span().to());
    object.put("around", query.span().around());
    object.put("window", query.span().window());
    object.put("at", query.at());
    object.put("max_age", query.maxAge());
    object.put("not_null", query.notNull());
    object.put("select", query.select());
    Stream.of(QueryRequest.Flag.values()).forEach(flag -> object.put(flag.key(), query.has(flag)));
    return object;
  }

  public static byte[] ofTable(String name, Map<String, String> options) {
    return JsonCodec.write(Map.of("table", name, "options", options));
  }

  public static byte[] ofTable(String name) {
    return JsonCodec.write(Map.of("table", name));
  }
}
