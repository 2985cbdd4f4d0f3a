package dev.millrace.ingest.subscribe;

import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.EntityFilter;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A subscriber's service properties, which {@link SubscriberProperties} describes.
 *
 * @param entities null for all
 * @param components empty for all
 */
record SubscriberSettings(
    @Nullable EntityFilter entities,
    Set<String> components,
    boolean partitioned,
    boolean resync,
    long queueBytes,
    long timeoutMillis) {

  static final SubscriberSettings DEFAULTS = read(Map.of());

  static String name(StoreSubscriber subscriber, Map<String, ?> properties) {
    return text(properties, "name", subscriber.getClass().getName());
  }

  /**
   * Takes each property in its own type, or as the text that a .cfg file gives.
   *
   * @throws IllegalArgumentException if a value is wrong
   */
  static SubscriberSettings read(Map<String, ?> properties) {
    String rules = String.join("\n", texts(properties, "entities"));
    Set<String> components = new HashSet<>();
    Object listed = properties.get(SubscriberProperties.PREFIX_ + "components");
    for (String name :
        listed instanceof String one
            ? List.of(one.split(",", -1))
            : texts(properties, "components")) {
      if (!name.isBlank()) {
        components.add(name.strip());
      }
    }
    return new SubscriberSettings(
        rules.isBlank() ? null : EntityFilter.parse(rules),
        components,
        choice(properties, "partitioned", "false", "true"),
        choice(properties, "when.behind", SubscriberProperties.HOLD, SubscriberProperties.RESYNC),
        positive(properties, "queue.bytes", SubscriberProperties.DEFAULT_QUEUE_BYTES),
        positive(properties, "timeout.millis", SubscriberProperties.DEFAULT_TIMEOUT_MILLIS));
  }

  private static List<String> texts(Map<String, ?> properties, String key) {
    Object value = properties.get(SubscriberProperties.PREFIX_ + key);
    Collection<?> values =
        value instanceof Object[] array
            ? Arrays.asList(array)
            : value instanceof Collection<?> many
                ? many
                : value == null ? List.of() : List.of(value);
    return values.stream().map(String::valueOf).toList();
  }

  private static String text(Map<String, ?> properties, String key, String otherwise) {
    String value = String.join(",", texts(properties, key)).strip();
    return value.isEmpty() ? otherwise : value;
  }

  /** True for the second choice. The first is the default. */
  private static boolean choice(
      Map<String, ?> properties, String key, String first, String second) {
    String value = text(properties, key, first);
    if (!value.equalsIgnoreCase(first) && !value.equalsIgnoreCase(second)) {
      throw wrong(key, value, first + " or " + second);
    }
    return value.equalsIgnoreCase(second);
  }

  private static long positive(Map<String, ?> properties, String key, long otherwise) {
    String value = text(properties, key, Long.toString(otherwise));
    if (!value.matches("[1-9][0-9]{0,14}")) {
      throw wrong(key, value, "a whole number above 0");
    }
    return Long.parseLong(value);
  }

  private static IllegalArgumentException wrong(String key, String value, String expected) {
    return new IllegalArgumentException(
        "has " + SubscriberProperties.PREFIX_ + key + " = '" + value + "' instead of " + expected);
  }
}
