package dev.millrace.plugins;

import dev.millrace.api.table.DataframeConverter;
import dev.millrace.internal.hub.Plugins;
import dev.millrace.query.QueryException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the converter for a file. The built-in converters are started one by one, only until one of
 * them recognises the file.
 */
final class Converters {
  private final Supplier<List<DataframeConverter>> registered;
  private final BundleSets sets;
  private final IdentityHashMap<DataframeConverter, GuardedConverter> guards =
      new IdentityHashMap<>();

  /**
   * Creates a finder for use by one thread. The supplier must list the converters by rank, highest
   * first, and those of equal rank newest first.
   */
  Converters(Supplier<List<DataframeConverter>> registered, BundleSets sets) {
    this.registered = registered;
    this.sets = sets;
  }

  private List<GuardedConverter> running() {
    return registered.get().stream()
        .map(plugin -> guards.computeIfAbsent(plugin, GuardedConverter::new))
        .toList();
  }

  /** By name, whether each is running, has failed or can be started. */
  Map<String, String> states() {
    Map<String, String> states = new TreeMap<>();
    sets.named(Plugins.CONVERTER).forEach(name -> states.put(name, "available"));
    running()
        .forEach(
            converter ->
                states.put(converter.name(), converter.failure() == null ? "running" : "failed"));
    return states;
  }

  /** Returns the converter of this name, and starts it if necessary. */
  DataframeConverter named(String name) {
    if (running().stream().noneMatch(converter -> converter.name().equals(name))) {
      sets.start(Plugins.CONVERTER + name);
    }
    return running().stream()
        .filter(converter -> converter.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new QueryException("converter", name, List.copyOf(states().keySet())));
  }

  /**
   * Returns the converter for a file, or null if none takes it. A converter that throws is skipped,
   * with a warning.
   */
  @Nullable DataframeConverter choose(ByteBuffer head, String fileName, Consumer<String> warnings) {
    String extension = fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    Deque<String> unstarted =
        new ArrayDeque<>(
            sets.named(Plugins.CONVERTER).stream()
                .sorted(Comparator.comparing(name -> !name.equals(extension)))
                .toList());
    while (true) {
      List<GuardedConverter> known =
          running().stream()
              .sorted(
                  Comparator.comparing(converter -> !converter.extensions().contains(extension)))
              .toList();
      Optional<GuardedConverter> byContent =
          known.stream().filter(converter -> converter.recognises(head)).findFirst();
      if (byContent.isPresent() || unstarted.isEmpty()) {
        known.stream()
            .filter(converter -> converter.failure() != null)
            .forEach(
                converter ->
                    warnings.accept(
                        "the converter '"
                            + converter.name()
                            + "' is skipped, since it "
                            + converter.failure()));
        return byContent
            .or(
                () ->
                    known.stream()
                        .filter(converter -> converter.extensions().contains(extension))
                        .findFirst())
            .orElse(null);
      }
      sets.start(Plugins.CONVERTER + unstarted.remove());
    }
  }
}
