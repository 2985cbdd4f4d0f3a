package dev.millrace.cli.bench;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.jr.ob.JSON;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.store.InputException;
import dev.millrace.internal.bench.Result;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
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
    try (InputStream in = Files.newInputStream(file)) {
      if (JSON.std.anyFrom(in) instanceof Map<?, ?> report
          && report.get("results") instanceof List<?> results) {
        results.forEach(baseline::add);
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

  private void add(Object entry) {
    if (entry instanceof Map<?, ?> result
        && result.get("seconds") instanceof Number time
        && time.doubleValue() > 0
        && result.get("subscribers") instanceof List<?> subscribers) {
      seconds.put(
          key(
              result.get("workload"),
              result.get("strategy"),
              result.get("workers"),
              result.get("queue_capacity"),
              subscribers),
          time.doubleValue());
    }
  }

  private static List<String> key(
      @Nullable Object workload,
      @Nullable Object strategy,
      @Nullable Object workers,
      @Nullable Object capacity,
      List<?> subscribers) {
    return Stream.concat(
            Stream.of(workload, strategy, workers, capacity).map(String::valueOf),
            subscribers.stream().map(String::valueOf).sorted())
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
