package dev.millrace.subscriber.series;

import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options of a request for a table of series: which series, over what range of time, and in how
 * many buckets.
 */
public final class Zoom {
  private static final List<String> KEYS =
      List.of("recording", "contents", "within", "index", "from", "to", "buckets", "limit");
  private static final int MAX_BUCKETS = 100_000;

  public final ReadOptions options;
  public final int buckets;
  private final int limit;

  /**
   * Reads the options, among which the subscriber may have some of its own.
   *
   * @throws IllegalArgumentException if they are wrong
   */
  public Zoom(Map<String, String> given, String... ownKeys) {
    options = new ReadOptions(given, Stream.concat(KEYS.stream(), Stream.of(ownKeys)).toList());
    if ((given.containsKey("from") || given.containsKey("to")) && !given.containsKey("index")) {
      throw new IllegalArgumentException("from and to need index=TIMELINE");
    }
    buckets = options.number("buckets", 20, 4, MAX_BUCKETS);
    limit = options.number("limit", Integer.MAX_VALUE, 1, Integer.MAX_VALUE);
  }

  /** The series that were asked for, in no order and whatever the limit. */
  public <T> Stream<Map.Entry<SeriesKey, T>> matching(Map<SeriesKey, T> all) {
    Predicate<EntityPath> entities = options.entities();
    String index = options.text("index");
    return all.entrySet().stream()
        .filter(
            series ->
                (index == null || series.getKey().timeline().name().equals(index))
                    && options.wants(series.getKey().store())
                    && entities.test(series.getKey().entity()));
  }

  /** The matching series in sorted order, up to the option {@code limit}. */
  public <T> SortedMap<SeriesKey, T> pick(Map<SeriesKey, T> all) {
    NavigableMap<SeriesKey, T> first = new TreeMap<>();
    matching(all)
        .forEach(
            series -> {
              if (first.size() < limit || series.getKey().compareTo(first.lastKey()) < 0) {
                first.put(series.getKey(), series.getValue());
                if (first.size() > limit) {
                  first.pollLastEntry();
                }
              }
            });
    return first;
  }

  public TimeRange range(Timeline timeline) {
    return new TimeRange(
        time(timeline, "from", Long.MIN_VALUE), time(timeline, "to", Long.MAX_VALUE));
  }

  private long time(Timeline timeline, String option, long otherwise) {
    String text = options.text(option);
    try {
      return text == null ? otherwise : TimeText.parse(timeline.type(), text);
    } catch (MalformedDataException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Where a view's first bucket starts; null if it is empty. */
  public static @Nullable String start(Timeline timeline, Buckets view) {
    return view.size() == 0 ? null : TimeText.format(timeline.type(), view.span(0).min());
  }

  /** The width of a view's buckets. */
  public static String step(Timeline timeline, Buckets view) {
    return TimeText.format(
        timeline.type() == TimeType.SEQUENCE ? TimeType.SEQUENCE : TimeType.DURATION, view.width());
  }
}
