package dev.millrace.cli;

import dev.millrace.api.table.DataframeConverter;
import dev.millrace.cli.plugins.BundleSets;
import dev.millrace.query.QueryException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/**
 * Finds the converter for a file, starting those that come with Millrace one by one until it has.
 */
final class Converters {
  private final BundleContext context;
  private final BundleSets sets;

  Converters(Services services) {
    this.context = services.context();
    this.sets = new BundleSets(context);
  }

  /** The highest in rank first, and of equal ones the newest. */
  List<DataframeConverter> running() {
    try {
      return context.getServiceReferences(DataframeConverter.class, null).stream()
          .sorted(
              Comparator.comparing(
                      (ServiceReference<?> found) ->
                          found.getProperty(Constants.SERVICE_RANKING) instanceof Integer rank
                              ? rank
                              : 0)
                  .thenComparing(found -> (Long) found.getProperty(Constants.SERVICE_ID))
                  .reversed())
          .flatMap(found -> Stream.ofNullable(context.getService(found)))
          .toList();
    } catch (InvalidSyntaxException e) {
      throw new AssertionError("there is no filter", e);
    }
  }

  /** By name, whether each is running or can be started. */
  Map<String, String> states() {
    Map<String, String> states = new TreeMap<>();
    sets.converters().forEach(name -> states.put(name, "available"));
    running().forEach(converter -> states.put(converter.name(), "running"));
    return states;
  }

  /** Starts it if need be. */
  DataframeConverter named(String name) {
    if (running().stream().noneMatch(converter -> converter.name().equals(name))) {
      sets.startConverter(name);
    }
    return running().stream()
        .filter(converter -> converter.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new QueryException("converter", name, List.copyOf(states().keySet())));
  }

  /** Null if none takes it. */
  @Nullable DataframeConverter choose(ByteBuffer head, String fileName) {
    String extension = fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    Deque<String> unstarted =
        new ArrayDeque<>(
            sets.converters().stream()
                .sorted(Comparator.comparing(name -> !name.equals(extension)))
                .toList());
    while (true) {
      List<DataframeConverter> known =
          running().stream()
              .sorted(
                  Comparator.comparing(converter -> !converter.extensions().contains(extension)))
              .toList();
      Optional<DataframeConverter> byContent =
          known.stream()
              .filter(converter -> converter.recognises(head.asReadOnlyBuffer()))
              .findFirst();
      if (byContent.isPresent() || unstarted.isEmpty()) {
        return byContent
            .or(
                () ->
                    known.stream()
                        .filter(converter -> converter.extensions().contains(extension))
                        .findFirst())
            .orElse(null);
      }
      sets.startConverter(unstarted.remove());
    }
  }
}
