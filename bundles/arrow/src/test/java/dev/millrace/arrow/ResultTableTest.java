package dev.millrace.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.fixtures.Recordings;
import dev.millrace.query.DataframeColumn;
import dev.millrace.query.DataframeCursor;
import dev.millrace.query.DataframeQuery;
import dev.millrace.rrd.Rrds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * A query's batches hold what its cursor gives row by row, which {@link QueriesMatchTheModelTest}
 * checks.
 */
class ResultTableTest {
  private static final ComponentSpec OTHER =
      ComponentSpec.of(ComponentDescriptor.of("other"), DataType.of(TypeKind.INT64));

  private static StoreView store(List<? extends Message> messages) throws IOException {
    return Rrds.load(Rrds.write(messages)).recordings().get(0);
  }

  /** Runs of rows in one chunk, with repeated times, gaps, Clears and static data among them. */
  private static List<Message> log(Random random) {
    List<Message> messages = new ArrayList<>();
    messages.add(
        Recordings.add(
            random.nextBoolean() ? "/fixed" : "/a/fixed", Row.builder().with(OTHER, 7L).build()));
    for (int chunk = 0; chunk < 12; chunk++) {
      Row[] rows = new Row[1 + random.nextInt(40)];
      int kind = random.nextInt(8);
      long frame = random.nextInt(400);
      for (int i = 0; i < rows.length; i++) {
        frame += random.nextInt(12) == 0 ? 0 : 1;
        Row.Builder row = Row.builder().at(Recordings.FRAME, frame);
        if (kind % 2 == 0) {
          row.at(Timeline.duration("clock"), random.nextInt(1000));
        }
        rows[i] =
            (kind == 0 && i == 0
                    ? row.with(Archetypes.CLEAR.field("is_recursive"), true)
                    : kind == 1 || (kind == 2 && random.nextBoolean())
                        ? row.with(OTHER, (long) i, 1L)
                        : row.with(Recordings.VALUE, random.nextDouble()))
                .build();
      }
      messages.add(Recordings.add(List.of("/a", "/a/b", "/c").get(random.nextInt(3)), rows));
    }
    return messages;
  }

  private static List<List<Object>> rows(TableReader table) {
    List<List<Object>> rows = new ArrayList<>();
    for (List<Column> batch : Table.of(table).batches()) {
      IntStream.range(0, batch.get(0).length())
          .forEach(row -> rows.add(batch.stream().map(column -> Values.get(column, row)).toList()));
    }
    return rows;
  }

  @Test
  void batchesMatchTheCursor() throws IOException {
    for (int seed = 0; seed < 60; seed++) {
      StoreView store = store(log(new Random(seed)));
      DataframeQuery all = DataframeQuery.on("frame");
      for (DataframeQuery query :
          List.of(
              all,
              all.fillLatestAt(),
              all.allRows(),
              all.allRows().fillLatestAt().range(new TimeRange(100, 300)),
              all.at(List.of(5L, 200L)).fillLatestAt())) {
        List<List<Object>> expected = new ArrayList<>();
        for (DataframeCursor cursor = query.run(store); cursor.next(); ) {
          List<Object> row = new ArrayList<>();
          for (int i = 0; i < cursor.columns().size(); i++) {
            row.add(
                cursor.columns().get(i) instanceof DataframeColumn.Times
                    ? cursor.time(i)
                    : Optional.ofNullable(cursor.cell(i)).map(Cell::toList).orElse(null));
          }
          expected.add(row);
        }
        assertThat(rows(query.table(store))).as("seed %d", seed).isEqualTo(expected);
      }
    }
  }

  @Test
  void flatLongAndSeveralTypes() throws IOException {
    ComponentSpec text = ComponentSpec.of(OTHER.descriptor(), DataType.of(TypeKind.UTF8));
    StoreView store =
        store(
            List.of(
                Recordings.add(
                    "/a",
                    Row.builder()
                        .at(Recordings.FRAME, 1)
                        .with(OTHER, 1L, 2L)
                        .with(Recordings.VALUE, 0.5)
                        .build()),
                Recordings.add("/a", Row.builder().at(Recordings.FRAME, 2).with(text, "x").build()),
                Recordings.add(
                    "/b",
                    Row.builder().at(Recordings.FRAME, 1).with(Recordings.VALUE, 1.5).build())));
    QueryResult wide = DataframeQuery.on("frame").flat().table(store);
    assertThat(wide.schema().fields())
        .extracting(Field::name)
        .containsExactly(
            "frame", "/a:other", "/a:other_2", "/a:Scalars:scalars", "/b:Scalars:scalars");
    assertThat(rows(wide)).hasToString("[[1, [1, 2], null, 0.5, 1.5], [2, null, [x], null, null]]");
    assertThat(wide.notes()).isEmpty();
    assertThat(rows(DataframeQuery.on("frame").flat().inLongForm().table(store)))
        .hasToString(
            "[[1, /a, [1, 2], null, 0.5], [1, /b, null, null, 1.5], [2, /a, null, [x], null]]");
  }

  @Test
  void aResultIsAnArrowReader() throws IOException {
    StoreView store = store(List.of(Recordings.scalars("/a", 0, 100_000)));
    long sum = 0;
    try (var allocator = new org.apache.arrow.memory.RootAllocator();
        var reader = Arrows.reader(DataframeQuery.on("frame").flat().table(store), allocator)) {
      while (reader.loadNextBatch()) {
        var frames =
            (org.apache.arrow.vector.BigIntVector) reader.getVectorSchemaRoot().getVector("frame");
        sum += IntStream.range(0, frames.getValueCount()).mapToLong(frames::get).sum();
      }
    }
    assertThat(sum).isEqualTo(99_999L * 100_000 / 2);
  }
}
