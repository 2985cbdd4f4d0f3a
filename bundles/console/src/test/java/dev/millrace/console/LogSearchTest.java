package dev.millrace.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.store.MemoryStore;
import dev.millrace.subscriber.series.LogText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares every page of a search with a plain sort of all lines. */
class LogSearchTest {
  private static final long TIMELESS = Long.MAX_VALUE;
  private static final Axis ALL = new Axis(Recordings.FRAME, TimeRange.ALL);

  private record Line(long time, String level, String text) {}

  /** In the order of logging, which is that of their row ids. */
  private final List<Line> lines = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {1, 40, 5000})
  void pagesAreInOrderOfTimeHoweverFarTheLinesAreOutOfOrder(int disorder) {
    try (Reading log = log(disorder)) {
      check(log, new LogSearch.Filter(ALL, false, null, ""), lines);
      check(
          log,
          new LogSearch.Filter(ALL, false, "WARN", "LINE 1"),
          lines.stream().filter(line -> line.text.startsWith("line 1")).toList());
      TimeRange range = new TimeRange(300, 1200);
      check(
          log,
          new LogSearch.Filter(new Axis(Recordings.FRAME, range), true, null, ""),
          lines.stream().filter(line -> range.contains(line.time)).toList());
      check(log, new LogSearch.Filter(ALL, false, null, "absent"), List.of());
    }
  }

  private void check(Reading log, LogSearch.Filter filter, List<Line> ofAnyLevel) {
    List<String> expected =
        ofAnyLevel.stream()
            .filter(line -> filter.level() == null || line.level.equals(filter.level()))
            .sorted(Comparator.comparingLong(Line::time))
            .map(Line::text)
            .toList();
    LogSearch search = new LogSearch(log, log.entities(), filter);
    List<String> found = new ArrayList<>();
    for (int skip = 0; skip <= expected.size(); skip += 100) {
      search
          .page(skip, 100)
          .forEach(hit -> found.add(LogText.whole(hit.chunk().load(), LogText.TEXT, hit.row())));
    }
    assertThat(found).isEqualTo(expected);
    assertThat(search.total).isEqualTo(lines.size());
    assertThat(search.matching).isEqualTo(expected.size());
    Map<String, Long> levels =
        ofAnyLevel.stream().collect(Collectors.groupingBy(Line::level, Collectors.counting()));
    assertThat(search.levels).isEqualTo(levels);
  }

  /** Four entities log in turn. Times repeat, and the last entity is on another timeline. */
  private Reading log(int disorder) {
    Random random = new Random(disorder);
    List<List<Row>> entities =
        List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < 4000; i++) {
      boolean timeless = i % 4 == 3;
      Line line =
          new Line(
              timeless ? TIMELESS : i / 3 + random.nextInt(disorder),
              random.nextInt(3) == 0 ? "WARN" : "INFO",
              "line " + i);
      lines.add(line);
      entities
          .get(i % 4)
          .add(
              Row.builder()
                  .at(
                      timeless ? Timeline.sequence("other") : Recordings.FRAME,
                      timeless ? i : line.time)
                  .with(text(LogText.TEXT), line.text)
                  .with(text(LogText.LEVEL), line.level)
                  .build());
    }
    List<Message> messages = new ArrayList<>();
    for (List<Row> rows : entities) {
      messages.add(Recordings.add("/log" + messages.size(), rows.toArray(new Row[0])));
    }
    Iterator<Message> rest = messages.iterator();
    return MergedRecordings.merge(
        MemoryStore.load(most -> rest.hasNext() ? MessageBatch.of(List.of(rest.next())) : null)
            .stores(),
        Holding.Repeats.NONE,
        ReadingMemory.about(64 << 20));
  }

  private static ComponentSpec text(String component) {
    return ComponentSpec.of(ComponentDescriptor.of(component), DataType.of(TypeKind.UTF8));
  }
}
