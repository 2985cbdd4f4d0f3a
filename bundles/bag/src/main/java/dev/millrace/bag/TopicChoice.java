package dev.millrace.bag;

import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.store.InputException;
import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.bag.map.Mappings;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.text.TimeText;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The topics and times that the user wants. */
final class TopicChoice implements Bag.Selection {
  private static final int MAX_NAMED = 30;

  private final List<String> rules;
  private final EntityFilter filter;
  private final TimeRange times;
  private final Map<String, Boolean> matches = new ConcurrentHashMap<>();

  TopicChoice(ImportRequest request, long start) {
    rules = request.values("topics");
    filter = EntityFilter.parse(rules);
    times =
        new TimeRange(
            time(request.value("from"), start, Long.MIN_VALUE),
            time(request.value("to"), start, Long.MAX_VALUE));
    ByteReader.require(times.min() <= times.max(), "‹from› is later than ‹to›");
  }

  private static long time(@Nullable String text, long start, long otherwise) {
    if (text == null || !text.startsWith("+")) {
      return text == null ? otherwise : TimeText.parse(TimeType.TIMESTAMP, text);
    }
    long after = TimeText.parse(TimeType.DURATION, text.substring(1));
    return after > Long.MAX_VALUE - Math.max(0, start) ? Long.MAX_VALUE : start + after;
  }

  /**
   * Static transforms are wanted whatever the range of times. They are sent once, at the start, and
   * a clip would be of little use without them.
   */
  @Override
  public @Nullable TimeRange of(Topic topic) {
    boolean chosen =
        matches.computeIfAbsent(
            topic.name, name -> rules.isEmpty() || filter.matches(EntityPath.parse(name)));
    return !chosen ? null : Mappings.isStatic(EntityPath.parse(topic.name)) ? TimeRange.ALL : times;
  }

  /** Called at the end, when the container has asked about each of its topics. */
  void requireMatch(String bag) {
    if (!matches.isEmpty() && !matches.containsValue(true)) {
      throw new InputException(
          bag,
          "‹topics› matches none of its topics, which are "
              + matches.keySet().stream()
                  .sorted()
                  .limit(MAX_NAMED)
                  .collect(Collectors.joining(", "))
              + (matches.size() > MAX_NAMED ? " and more" : "")
              + "; PATH/** takes in all beneath PATH");
    }
  }
}
