package dev.millrace.internal.transport;

import dev.millrace.internal.hub.QueryRequest;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a Flight ticket asks for: a query, or else a table by its name. It is a JSON object whose
 * keys are the flags of {@code query}.
 *
 * @param options for a subscriber's table
 */
public record Ticket(QueryRequest query, @Nullable String table, Map<String, String> options) {
  public static final List<String> KEYS =
      List.of(
          "recording",
          "index",
          "static",
          "contents",
          "from",
          "to",
          "at",
          "fill_latest_at",
          "not_null",
          "select",
          "all_rows",
          "flat",
          "long",
          "table",
          "options");

  public static byte[] of(QueryRequest query) {
    List<@Nullable Object> values =
        Arrays.asList(
            query.recording(),
            query.index(),
            query.isStatic(),
            query.contents(),
            query.from(),
            query.to(),
            query.at(),
            query.fillLatestAt(),
            query.notNull(),
            query.select(),
            query.allRows(),
            query.flat(),
            query.isLong());
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      object.put(KEYS.get(i), values.get(i));
    }
    return JsonCodec.write(object);
  }

  public static byte[] ofTable(String name) {
    return JsonCodec.write(Map.of("table", name));
  }
}
