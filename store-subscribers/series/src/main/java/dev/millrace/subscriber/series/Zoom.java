package dev.millrace.subscriber.series;

import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a reader of a table of series asks for: which of them, over what time, and how finely. */
public final class Zoom {
  private static final List<String> KEYS = List.of("contents", "index", "from", "to", "buckets");
  private static final int MAX_BUCKETS = 100_000;

  private final Map<String, String> options;
  private final @Nullable EntityFilter contents;
  private final int buckets;

  /**
   * Reads the options.
   *
   * @throws IllegalArgumentException if they are wrong
   */
  public Zoom(Map<String, String> options) {
    for (String key : options.keySet()) {
      if (!KEYS.contains(key)) {
        throw new IllegalArgumentException(
            "unknown option '" + key + "'; the options are: " + String.join(", ", KEYS));
      }
    }
    if ((options.containsKey("from") || options.containsKey("to"))
        && !options.containsKey("index")) {
      throw new IllegalArgumentException("from and to need index=TIMELINE");
    }
    String count = options.getOrDefault("buckets", "20");
    buckets = count.matches("[0-9]{1,6}") ? Integer.parseInt(count) : 0;
    if (buckets < 4 || buckets > MAX_BUCKETS) {
      throw new IllegalArgumentException("buckets must be from 4 to " + MAX_BUCKETS);
    }
    this.options = options;
    this.contents =
        options.containsKey("contents") ? EntityFilter.parse(options.get("contents")) : null;
  }

  /** The series that were asked for, sorted. */
  public List<SeriesKey> pick(Set<SeriesKey> all) {
    return all.stream()
        .filter(
            key ->
                key.timeline().name().equals(options.getOrDefault("index", key.timeline().name())))
        .filter(key -> contents == null || contents.matches(key.entity()))
        .sorted()
        .toList();
  }

  /** Zooms into a series, as {@link Buckets#zoom} does. */
  public Buckets view(SeriesKey key, Buckets summary, BiConsumer<TimeRange, Buckets> scan) {
    return summary.zoom(
        new TimeRange(time(key, "from", Long.MIN_VALUE), time(key, "to", Long.MAX_VALUE)),
        buckets,
        scan);
  }

  private long time(SeriesKey key, String option, long otherwise) {
    String text = options.get(option);
    try {
      return text == null ? otherwise : TimeText.parse(key.timeline().type(), text);
    } catch (MalformedDataException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Where a view's first bucket starts; null if it is empty. */
  public static @Nullable String start(SeriesKey key, Buckets view) {
    return view.size() == 0 ? null : TimeText.format(key.timeline().type(), view.span(0).min());
  }

  /** The width of a view's buckets. */
  public static String step(SeriesKey key, Buckets view) {
    return TimeText.format(
        key.timeline().type() == TimeType.SEQUENCE ? TimeType.SEQUENCE : TimeType.DURATION,
        view.width());
  }
}
