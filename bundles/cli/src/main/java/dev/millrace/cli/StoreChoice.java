package dev.millrace.cli;

import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreView;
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
  static StoreView pick(
      Snapshot snapshot, @Nullable String name, Function<String, ParameterException> misuse) {
    List<StoreView> offered =
        snapshot.recordings().isEmpty() ? snapshot.stores() : snapshot.recordings();
    List<StoreView> found =
        name == null
            ? offered
            : snapshot.stores().stream()
                .filter(
                    store ->
                        store.id().recordingId().equals(name) || store.id().toString().equals(name))
                .toList();
    if (found.size() == 1) {
      return found.get(0);
    }
    List<String> names =
        (found.isEmpty() ? offered : found).stream().map(store -> store.id().toString()).toList();
    throw name != null && found.isEmpty()
        ? new QueryException("recording", name, names)
        : misuse.apply(
            "choose one with --recording; " + QueryException.describe("recording", names));
  }
}
