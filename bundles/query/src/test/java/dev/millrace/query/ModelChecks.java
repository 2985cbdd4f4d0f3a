package dev.millrace.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.fixtures.Model;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.query.Excerpt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** Asks a recording random questions, and compares its answers with the model's. */
public final class ModelChecks {
  /** Makes a recording of a cut's messages. */
  @FunctionalInterface
  public interface Loading {
    ChunkSource load(List<Message> messages) throws IOException;
  }

  private ModelChecks() {}

  /** A cut has the rows within its range, and gives the same latest values there as the whole. */
  public static void checkCut(
      ChunkSource source, Model model, RandomLog log, Random random, Loading loading)
      throws IOException {
    long from = random.nextInt(log.span);
    TimeRange range = new TimeRange(from, from + random.nextInt(30));
    List<Message> messages = new ArrayList<>();
    new Excerpt(
            new Selection(
                RecordingChoice.ALL,
                List.of(),
                "frame",
                Span.between("" + range.min(), "" + range.max())),
            ChunkLimits.DEFAULT)
        .copy(source, messages::add);
    assertThat(Recordings.cells(messages)).doesNotHaveDuplicates();
    ChunkSource cut = loading.load(messages);
    for (EntityPath entity : RandomLog.ENTITIES) {
      for (ComponentSpec component : RandomLog.COMPONENTS) {
        assertThat(
                Queries.range(cut, entity, component.name(), "frame", range).stream()
                    .map(CellRef::rowId)
                    .toList())
            .isEqualTo(
                model.range(entity, component.name(), Recordings.FRAME, range).stream()
                    .map(fact -> fact.row().id())
                    .toList());
        CellRef found = Queries.latestAt(cut, entity, component.name(), "frame", from);
        Model.Fact expected =
            model.latestAt(entity, component.name(), Recordings.FRAME, from, null);
        assertThat(found == null ? null : found.rowId())
            .isEqualTo(expected == null ? null : expected.row().id());
      }
    }
  }

  public static void checkQueries(ChunkSource source, Model model, RandomLog log, Random random) {
    for (int i = 0; i < 25; i++) {
      EntityPath entity = RandomLog.ENTITIES.get(random.nextBoolean() ? 2 : random.nextInt(5));
      String component =
          random.nextInt(8) == 0
              ? RandomLog.CLEAR.name()
              : RandomLog.COMPONENTS.get(random.nextInt(3)).name();
      Timeline timeline = random.nextInt(3) == 0 ? RandomLog.CLOCK : Recordings.FRAME;
      long time = random.nextInt(log.span + 4) - 2L;
      CellRef found = Queries.latestAt(source, entity, component, timeline.name(), time);
      Model.Fact expected = model.latestAt(entity, component, timeline, time, null);
      assertThat(found == null ? null : List.of(found.rowId(), found.cell().toList()))
          .isEqualTo(expected == null ? null : List.of(expected.row().id(), expected.value()));

      TimeRange range = i == 0 ? TimeRange.ALL : new TimeRange(time, time + random.nextInt(40));
      assertThat(
              Queries.range(source, entity, component, timeline.name(), range).stream()
                  .map(CellRef::rowId)
                  .toList())
          .isEqualTo(
              model.range(entity, component, timeline, range).stream()
                  .map(fact -> fact.row().id())
                  .toList());
    }
    boolean small = log.rows.size() < 1000;
    for (int i = 0; i < (small ? 12 : 2); i++) {
      checkDataframe(source, model, randomRequest(model, log, random, small));
    }
  }

  private static Model.Request randomRequest(
      Model model, RandomLog log, Random random, boolean small) {
    Set<EntityPath> entities =
        RandomLog.ENTITIES.stream()
            .filter(unused -> random.nextInt(3) > 0)
            .collect(Collectors.toSet());
    List<Model.Key> columns = model.columns(entities);
    long from = random.nextInt(log.span);
    boolean allRows = random.nextInt(3) == 0;
    return new Model.Request(
        random.nextInt(3) == 0 ? RandomLog.CLOCK : Recordings.FRAME,
        entities,
        small && random.nextBoolean()
            ? TimeRange.ALL
            : new TimeRange(from, from + random.nextInt(20)),
        random.nextInt(3) == 0 ? random.longs(4, -1, log.span + 2).boxed().toList() : null,
        random.nextBoolean() && (small || !allRows),
        allRows,
        random.nextInt(4) == 0 && !columns.isEmpty()
            ? columns.get(random.nextInt(columns.size()))
            : null);
  }

  private static void checkDataframe(ChunkSource source, Model model, Model.Request request) {
    String rules =
        request.entities().stream().map(EntityPath::toString).collect(Collectors.joining(" "));
    DataframeQuery query =
        DataframeQuery.on(request.index().name())
            .contents(EntityFilter.parse(rules))
            .range(request.range());
    query = request.at() == null ? query : query.at(request.at());
    query = request.fill() ? query.fillLatestAt() : query;
    query = request.allRows() ? query.allRows() : query;
    query = request.notNull() == null ? query : query.notNull(request.notNull().name());
    DataframeCursor cursor = query.run(source);
    List<String> rows = new ArrayList<>();
    while (cursor.next()) {
      Map<String, Object> row = new LinkedHashMap<>();
      for (int i = 0; i < cursor.columns().size(); i++) {
        DataframeColumn column = cursor.columns().get(i);
        row.put(
            column.name(),
            column instanceof DataframeColumn.Times ? cursor.time(i) : cursor.cell(i));
      }
      rows.add(row.toString());
    }
    assertThat(rows)
        .as("%s", request)
        .isEqualTo(model.dataframe(request).stream().map(Map::toString).toList());
  }
}
