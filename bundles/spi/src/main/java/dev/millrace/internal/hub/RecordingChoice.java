package dev.millrace.internal.hub;

import dev.millrace.api.store.StoreId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which recordings a user means. A recording must pass all of the parts that are given.
 *
 * @param names ids or {@code APPLICATION/ID}, in which {@code *} stands for any text. A recording
 *     must match at least one.
 * @param properties each as {@code KEY=VALUE}. If a key is given several times, a recording must
 *     have one of those values.
 * @param since the earliest start, as a date or as an age such as {@code 7d}
 * @param until the latest start, in the same forms
 */
public record RecordingChoice(
    List<String> names, List<String> properties, @Nullable String since, @Nullable String until) {
  public static final RecordingChoice ALL = named(null);

  public RecordingChoice {
    names = List.copyOf(names);
    properties = List.copyOf(properties);
  }

  public static RecordingChoice named(@Nullable String name) {
    return new RecordingChoice(name == null ? List.of() : List.of(name), List.of(), null, null);
  }

  /** Whether the choice tests properties or start times, and not only names. */
  public boolean filters() {
    return !properties.isEmpty() || since != null || until != null;
  }

  /**
   * Whether the choice has nothing but literal names, if it has any. A name with {@code *} counts
   * as literal if one of these stores has exactly that name.
   */
  public boolean isExact(List<StoreId> stores) {
    return !filters()
        && names.stream()
            .allMatch(
                name ->
                    !name.contains("*") || stores.stream().anyMatch(store -> store.isNamed(name)));
  }
}
