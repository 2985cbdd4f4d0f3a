package dev.millrace.ingest;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.IngestSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The pipeline's settings, from two places: Configuration Admin, and direct calls. For each setting
 * the later change counts, and one that is taken out of the configuration goes back to its default.
 */
final class LayeredSettings {
  private static final List<String> KEYS =
      List.of("strategy", "workers", "queue.capacity", "queue.bytes");

  private Map<String, String> configured = Map.of();
  private Map<String, String> current = toMap(IngestSettings.defaults());

  IngestSettings set(IngestSettings settings) {
    current = toMap(settings);
    return settings;
  }

  /**
   * Applies a new configuration, and returns the resulting settings.
   *
   * @throws IllegalArgumentException if a key or a value is wrong. Nothing is changed then.
   */
  IngestSettings configure(Map<String, ?> properties) {
    Map<String, String> next = new HashMap<>();
    for (Map.Entry<String, ?> property : properties.entrySet()) {
      String key = property.getKey();
      if (KEYS.contains(key)) {
        next.put(key, String.valueOf(property.getValue()).strip());
      } else if (!key.startsWith("component.")
          && !key.startsWith("service.")
          && !key.startsWith("felix.")
          && !key.endsWith(".target")) {
        throw new IllegalArgumentException(
            "unknown key '" + key + "'; the keys are: " + String.join(", ", KEYS));
      }
    }
    Map<String, String> merged = new HashMap<>(current);
    Map<String, String> defaults = toMap(IngestSettings.defaults());
    for (String key : KEYS) {
      if (!Objects.equals(next.get(key), configured.get(key))) {
        merged.put(key, next.getOrDefault(key, defaults.get(key)));
      }
    }
    IngestSettings settings =
        new IngestSettings(
            requireNonNull(merged.get("strategy")),
            (int) number(merged, "workers", Integer.MAX_VALUE),
            (int) number(merged, "queue.capacity", Integer.MAX_VALUE),
            number(merged, "queue.bytes", Long.MAX_VALUE));
    configured = next;
    return set(settings);
  }

  private static long number(Map<String, String> values, String key, long max) {
    try {
      return Math.max(0, Math.min(max, Long.parseLong(values.get(key))));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          key + " must be a whole number, not '" + values.get(key) + "'", e);
    }
  }

  private static Map<String, String> toMap(IngestSettings settings) {
    return Map.of(
        "strategy", settings.strategy(),
        "workers", Integer.toString(settings.workers()),
        "queue.capacity", Integer.toString(settings.queueMessages()),
        "queue.bytes", Long.toString(settings.queueBytes()));
  }
}
