package dev.millrace.cli;

import dev.millrace.api.store.StoreId;
import dev.millrace.query.QueryException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParameterException;

/** Finds the store that a user means. */
final class StoreChoice {
  private StoreChoice() {}

  /**
   * Blueprints count only where they are named, or are all there is.
   *
   * @param name its id or APPLICATION/ID; null for the only one
   */
  static StoreId pick(
      List<StoreId> stores, @Nullable String name, Function<String, ParameterException> misuse) {
    List<StoreId> recordings = stores.stream().filter(store -> !store.isBlueprint()).toList();
    List<StoreId> offered = recordings.isEmpty() ? stores : recordings;
    List<StoreId> found =
        name == null ? offered : stores.stream().filter(store -> store.isNamed(name)).toList();

    if (found.size() == 1) {
      return found.get(0);
    }
    List<String> names =
        (found.isEmpty() ? offered : found).stream().map(StoreId::toString).toList();
    throw name != null && found.isEmpty()
        ? new QueryException("recording", name, names)
        : misuse.apply(
            "choose one with --recording; " + QueryException.describe("recording", names));
  }
}
