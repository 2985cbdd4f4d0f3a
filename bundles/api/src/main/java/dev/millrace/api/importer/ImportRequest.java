package dev.millrace.api.importer;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one import.
 *
 * @param store the recording that every message must name
 * @param options the values that the user gave for each option, in order. Only the options in
 *     {@link RecordingImporter#options} are included.
 * @param warnings receives, on any thread, problems that do not stop the import: a file whose end
 *     was cut off, or data that could not be decoded
 */
public record ImportRequest(
    StoreId store, Map<String, List<String>> options, Consumer<InputException> warnings) {
  public ImportRequest {
    options = Map.copyOf(options);
  }

  /** Returns every value of an option, or an empty list if the option was not given. */
  public List<String> values(String option) {
    return options.getOrDefault(option, List.of());
  }

  /** Returns the last value of an option, or null if the option was not given. */
  public @Nullable String value(String option) {
    List<String> values = values(option);
    return values.isEmpty() ? null : values.get(values.size() - 1);
  }
}
