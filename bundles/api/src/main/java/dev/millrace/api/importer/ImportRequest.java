package dev.millrace.api.importer;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What an importer is asked to do.
 *
 * @param store the recording that all messages are to name
 * @param options by name, the values that the user gave, in order; only those that the importer
 *     takes
 * @param warnings told, on any thread, of an end that was cut off or of data that could not be
 *     decoded
 */
public record ImportRequest(
    StoreId store, Map<String, List<String>> options, Consumer<InputException> warnings) {
  public ImportRequest {
    options = Map.copyOf(options);
  }

  /** Every value of an option; none if it was not given. */
  public List<String> values(String option) {
    return options.getOrDefault(option, List.of());
  }

  /** The last value of an option; null if it was not given. */
  public @Nullable String value(String option) {
    List<String> values = values(option);
    return values.isEmpty() ? null : values.get(values.size() - 1);
  }
}
