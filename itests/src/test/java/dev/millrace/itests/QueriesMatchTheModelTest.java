package dev.millrace.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.ingest.Pipeline;
import dev.millrace.query.DataframeColumn;
import dev.millrace.query.DataframeCursor;
import dev.millrace.query.DataframeQuery;
import dev.millrace.query.Queries;
import dev.millrace.rrd.RrdFile;
import dev.millrace.store.MemoryStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Guarantees 1 and 2: answers depend on times and row ids alone, and a cell is stored once. */
@Timeout(120)
class QueriesMatchTheModelTest {
  @TempDir Path folder;

  /** The first seeds make logs long enough to seal many chunks and merge their indexes. */
  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void underAnyArrivalOrderStrategyAndChunking(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    RandomLog log = new RandomLog(random.nextLong(), seed < 8 ? 12_000 : 150);
    Model model = new Model(log.rows);
    List<String> expectedCells = model.cells();
    for (IngestStrategy strategy :
        Recordings.strategies().subList(seed % 2 * 2, seed % 2 * 2 + 2)) {
      byte[] file = Recordings.write(log.arrivals());
      MemoryStore store = new MemoryStore();
      try (Pipeline pipeline =
          Recordings.pipeline(store, strategy, 1 + random.nextInt(4), 1 + random.nextInt(200))) {
        pipeline.ingest(Recordings.reader(Recordings.stream(file)), DamagePolicy.STOP);
        StoreView loaded = store.snapshot().store(Recordings.STORE);
        assertThat(Recordings.cells(loaded)).isEqualTo(expectedCells);
        checkQueries(loaded, model, log, random);

        byte[] optimized =
            Recordings.export(
                List.of(loaded),
                new ChunkLimits(1 + random.nextInt(700), 1 + random.nextInt(300), 20_000));
        IngestStats again =
            pipeline.ingest(Recordings.reader(Recordings.stream(optimized)), DamagePolicy.STOP);
        assertThat(again.rows()).isZero();
        assertThat(again.droppedCells()).isEqualTo(expectedCells.size());
        assertThat(
                Recordings.cells(
                    Recordings.load(Recordings.concat(optimized, file)).store(Recordings.STORE)))
            .isEqualTo(expectedCells);

        try (ByteSource bytes =
            ByteSource.of(Files.write(folder.resolve("optimized.rrd"), optimized))) {
          checkQueries(RrdFile.stores(bytes).orElseThrow().get(0), model, log, random);
        }
      }
    }
  }

  private static void checkQueries(ChunkSource source, Model model, RandomLog log, Random random) {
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
