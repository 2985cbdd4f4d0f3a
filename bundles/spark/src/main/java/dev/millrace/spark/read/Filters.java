package dev.millrace.spark.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.internal.query.ColumnKey;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.sources.StringContains;
import org.apache.spark.sql.sources.StringEndsWith;
import org.apache.spark.sql.sources.StringStartsWith;
import org.jspecify.annotations.Nullable;

/**
 * Works out which recordings, entities and times Spark's filters exclude. Spark applies the filters
 * again to the rows that it gets, so it is safe to let too much through.
 */
final class Filters implements Serializable {
  private final List<Filter> filters;

  /** The filtered columns, by their names as Spark quotes them in a filter. */
  private final Map<String, ColumnKey> columns = new HashMap<>();

  Filters(List<Filter> filters, List<Columns.Output> outputs) {
    this.filters = filters;
    Set<String> used =
        filters.stream()
            .flatMap(filter -> Stream.of(filter.references()))
            .collect(Collectors.toSet());
    for (Columns.Output output : used.isEmpty() ? List.<Columns.Output>of() : outputs) {
      String name = output.field().name();
      Stream.of(name.contains(".") ? "" : name, "`" + name.replace("`", "``") + "`")
          .filter(used::contains)
          .forEach(written -> columns.put(written, output.key()));
    }
  }

  /** The component columns that the filters require to be not null. */
  List<ColumnKey> required() {
    return filters.stream()
        .flatMap(
            filter ->
                Stream.ofNullable(
                    filter instanceof IsNotNull test ? columns.get(test.attribute()) : null))
        .filter(key -> key.kind() == ColumnKey.Kind.CELLS)
        .toList();
  }

  /** A range that contains every time on the timeline that the filters accept. */
  TimeRange range(String timeline) {
    return filters.stream()
        .map(filter -> range(filter, ColumnKey.time(timeline)))
        .reduce(TimeRange.ALL, Filters::common);
  }

  static TimeRange common(TimeRange a, TimeRange b) {
    return new TimeRange(Math.max(a.min(), b.min()), Math.min(a.max(), b.max()));
  }

  private TimeRange range(Filter filter, ColumnKey time) {
    if (filter instanceof And both) {
      return common(range(both.left(), time), range(both.right(), time));
    } else if (filter instanceof Or either) {
      return range(either.left(), time).span(range(either.right(), time));
    }
    Comparison test = Comparison.of(filter);
    if (test == null || !time.equals(columns.get(test.column))) {
      return TimeRange.ALL;
    }
    TimeRange named =
        test.values.stream().map(Filters::times).reduce(TimeRange::span).orElse(TimeRange.ALL);
    return new TimeRange(
        test.below ? Long.MIN_VALUE : named.min(), test.above ? Long.MAX_VALUE : named.max());
  }

  /** The times that Spark shows as this value. One microsecond stands for 1,000 nanoseconds. */
  private static TimeRange times(Object value) {
    if (value instanceof Long exact) {
      return TimeRange.at(exact);
    }
    return CatalystTypeConverters.convertToCatalyst(value) instanceof Long micros
            && Math.abs(micros / 1000) < Long.MAX_VALUE / 1_000_001
        ? new TimeRange(micros * 1000, micros * 1000 + 999)
        : TimeRange.ALL;
  }

  boolean mayPass(RecordingKey recording) {
    return mayPass(known(recording));
  }

  boolean mayPass(RecordingKey recording, EntityPath entity) {
    Map<ColumnKey, String> known = new HashMap<>(known(recording));
    known.put(ColumnKey.ENTITY, entity.toString());
    return mayPass(known);
  }

  private static Map<ColumnKey, String> known(RecordingKey recording) {
    return Map.of(
        ColumnKey.APPLICATION, recording.application(), ColumnKey.RECORDING, recording.recording());
  }

  private boolean mayPass(Map<ColumnKey, String> known) {
    return filters.stream().allMatch(filter -> mayBe(true, filter, known));
  }

  private boolean mayBe(boolean outcome, Filter filter, Map<ColumnKey, String> known) {
    if (filter instanceof Not not) {
      return mayBe(!outcome, not.child(), known);
    } else if (filter instanceof And both) {
      return combine(
          outcome, mayBe(outcome, both.left(), known), mayBe(outcome, both.right(), known));
    } else if (filter instanceof Or either) {
      return combine(
          !outcome, mayBe(outcome, either.left(), known), mayBe(outcome, either.right(), known));
    }
    ColumnKey column = filter.references().length == 1 ? columns.get(filter.references()[0]) : null;
    String text = column == null ? null : known.get(column);
    Comparison test = Comparison.of(filter);
    if (text == null) {
      return true;
    } else if (filter instanceof StringStartsWith start) {
      return outcome == text.startsWith(start.value());
    } else if (filter instanceof StringEndsWith end) {
      return outcome == text.endsWith(end.value());
    } else if (filter instanceof StringContains part) {
      return outcome == text.contains(part.value());
    }
    return test == null || outcome == test.holdsFor(text);
  }

  private static boolean combine(boolean needsBoth, boolean a, boolean b) {
    return needsBoth ? a && b : a || b;
  }

  /**
   * A filter that compares a column with constants. The flags say which outcomes pass, for any of
   * the constants: {@code <=}, for example, has {@code below} and {@code equal}.
   */
  private record Comparison(
      String column, List<Object> values, boolean below, boolean equal, boolean above) {
    static @Nullable Comparison of(Filter filter) {
      if (filter instanceof EqualTo test) {
        return of(test.attribute(), false, true, false, test.value());
      } else if (filter instanceof In test) {
        return of(test.attribute(), false, true, false, test.values());
      } else if (filter instanceof GreaterThan test) {
        return of(test.attribute(), false, false, true, test.value());
      } else if (filter instanceof GreaterThanOrEqual test) {
        return of(test.attribute(), false, true, true, test.value());
      } else if (filter instanceof LessThan test) {
        return of(test.attribute(), true, false, false, test.value());
      }
      return filter instanceof LessThanOrEqual test
          ? of(test.attribute(), true, true, false, test.value())
          : null;
    }

    private static Comparison of(
        String column, boolean below, boolean equal, boolean above, Object... values) {
      return new Comparison(
          column, Stream.of(values).filter(Objects::nonNull).toList(), below, equal, above);
    }

    boolean holdsFor(String text) {
      return values.stream()
          .mapToInt(
              value ->
                  Arrays.compareUnsigned(text.getBytes(UTF_8), value.toString().getBytes(UTF_8)))
          .anyMatch(order -> order < 0 ? below : order > 0 ? above : equal);
    }
  }
}
