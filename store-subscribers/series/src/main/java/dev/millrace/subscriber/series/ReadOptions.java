package dev.millrace.subscriber.series;

import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The options with which a subscriber's table is requested. A wrong option throws an {@link
 * IllegalArgumentException}.
 */
public final class ReadOptions {
  private final Map<String, String> options;

  public ReadOptions(Map<String, String> options, List<String> known) {
    for (String key : options.keySet()) {
      if (!known.contains(key)) {
        throw new IllegalArgumentException(
            "unknown option '" + key + "'; the options are: " + String.join(", ", known));
      }
    }
    this.options = options;
  }

  public @Nullable String text(String key) {
    return options.get(key);
  }

  public int number(String key, int otherwise, int least, int most) {
    String text = options.get(key);
    long number =
        text == null ? otherwise : text.matches("[0-9]{1,10}") ? Long.parseLong(text) : -1;
    if (number < least || number > most) {
      throw new IllegalArgumentException(key + " must be from " + least + " to " + most);
    }
    return (int) number;
  }

  /**
   * Whether the option {@code recording} selects this store. If the option is given, it never
   * selects a blueprint.
   */
  public boolean wants(StoreId store) {
    String name = options.get("recording");
    return name == null || (!store.isBlueprint() && store.isNamed(name));
  }

  /**
   * The entities that pass the filter in the option {@code contents}, and lie in the subtree that
   * {@code within} names.
   */
  public Predicate<EntityPath> entities() {
    EntityPath within = EntityPath.parse(options.getOrDefault("within", "/"));
    EntityFilter contents =
        options.containsKey("contents") ? EntityFilter.parse(options.get("contents")) : null;
    return entity -> entity.isWithin(within) && (contents == null || contents.matches(entity));
  }
}
