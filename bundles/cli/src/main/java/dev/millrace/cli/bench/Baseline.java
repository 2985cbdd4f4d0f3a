package dev.millrace.cli.bench;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.store.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The times of an earlier run, from its JSON. */
public final class Baseline {
  public static final Baseline NONE = new Baseline();

  private final Map<List<String>, Double> seconds = new HashMap<>();

  private Baseline() {}

  /**
   * Reads a file, in any encoding that JSON allows.
   *
   * @throws InputException if it is not what bench writes
   */
  public static Baseline read(Path file) {
    Baseline baseline = new Baseline();
    try (InputStream in = Files.newInputStream(file);
        JsonParser json = new JsonFactory().createParser(in)) {
      boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
      while (isObject && json.nextToken() == JsonToken.FIELD_NAME) {
        if (json.nextToken() == JsonToken.START_ARRAY && json.currentName().equals("results")) {
          while (json.nextToken() == JsonToken.START_OBJECT) {
            baseline.readResult(json);
          }
        } else {
          json.skipChildren();
        }
      }
    } catch (JsonProcessingException e) {
      String place =
          e.getLocation() == null
              ? ""
              : "line "
                  + e.getLocation().getLineNr()
                  + ", column "
                  + e.getLocation().getColumnNr()
                  + ": ";
      throw new InputException(
          file.toString(), place + "this is not the JSON that `millrace bench --json` writes");
    } catch (IOException e) {
      throw new InputException(file.toString(), InputException.describe(e));
    }
    if (baseline.seconds.isEmpty()) {
      throw new InputException(
          file.toString(), "it has no results; `millrace bench --json` writes them");
    }
    return baseline;
  }

  private void readResult(JsonParser json) throws IOException {
    Map<String, String> fields = new HashMap<>();
    List<String> subscribers = new ArrayList<>();
    double time = 0;
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String name = json.currentName();
      JsonToken value = json.nextToken();
      if (name.equals("subscribers") && value == JsonToken.START_ARRAY) {
        while (json.nextToken() == JsonToken.VALUE_STRING) {
          subscribers.add(json.getText());
        }
      } else if (name.equals("seconds")) {
        time = json.getDoubleValue();
      } else {
        fields.put(name, json.getText());
        json.skipChildren();
      }
    }
    if (time > 0) {
      seconds.put(
          key(
              fields.get("workload"),
              fields.get("strategy"),
              fields.get("workers"),
              fields.get("queue_capacity"),
              subscribers),
          time);
    }
  }

  private static List<String> key(
      @Nullable Object workload,
      @Nullable Object strategy,
      @Nullable Object workers,
      @Nullable Object capacity,
      List<String> subscribers) {
    return Stream.concat(
            Stream.of(workload, strategy, workers, capacity).map(String::valueOf),
            subscribers.stream().sorted())
        .toList();
  }

  /** Null if the earlier run did not have this workload and setup. */
  public @Nullable Double seconds(Result result) {
    IngestSettings settings = result.setup.settings();
    return seconds.get(
        key(
            result.workload.name(),
            settings.strategy(),
            result.setup.workers(),
            settings.queueMessages(),
            result.setup.subscribers()));
  }
}
