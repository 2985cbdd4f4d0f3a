package dev.millrace.internal.hub;

import dev.millrace.api.store.StoreId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which recordings a user means. A recording must pass all of the parts that are given.
 *
 * @param names ids or {@code APPLICATION/ID}, in which {@code *} stands for any text. One of them
 *     must fit.
 * @param properties each as {@code KEY=VALUE}. Of several values for one key, one must fit.
 * @param since the earliest start, as a date or as an age such as {@code 7d}
 * @param until the latest start, likewise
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

  /** Whether it asks about more than names. */
  public boolean filters() {
    return !properties.isEmpty() || since != null || until != null;
  }

  /** Whether it does nothing but name some of these stores outright, if any. */
  public boolean isExact(List<StoreId> stores) {
    return !filters()
        && names.stream()
            .allMatch(
                name ->
                    !name.contains("*") || stores.stream().anyMatch(store -> store.isNamed(name)));
  }
}
