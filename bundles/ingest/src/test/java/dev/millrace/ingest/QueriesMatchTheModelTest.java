package dev.millrace.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.fixtures.Model;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import dev.millrace.query.ModelChecks;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.Rrds;
import dev.millrace.store.MemoryStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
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
    for (IngestStrategy strategy : Pipelines.strategies().subList(seed % 2 * 2, seed % 2 * 2 + 2)) {
      byte[] file = Rrds.write(log.arrivals());
      MemoryStore store = new MemoryStore();
      try (Pipeline pipeline =
          Pipelines.pipeline(store, strategy, 1 + random.nextInt(4), 1 + random.nextInt(200))) {
        pipeline.ingest(Rrds.reader(Rrds.stream(file)), DamagePolicy.STOP);
        StoreView loaded = store.snapshot().store(Recordings.STORE);
        assertThat(Recordings.cells(loaded)).isEqualTo(expectedCells);
        ModelChecks.checkQueries(loaded, model, log, random);

        byte[] optimized =
            Rrds.export(
                List.of(loaded),
                new ChunkLimits(1 + random.nextInt(700), 1 + random.nextInt(300), 20_000));
        IngestStats again = pipeline.ingest(Rrds.reader(Rrds.stream(optimized)), DamagePolicy.STOP);
        assertThat(again.rows()).isZero();
        assertThat(again.droppedCells()).isEqualTo(expectedCells.size());
        assertThat(
                Recordings.cells(
                    Rrds.load(Recordings.concat(optimized, file)).store(Recordings.STORE)))
            .isEqualTo(expectedCells);

        try (ByteSource bytes =
            ByteSource.of(Files.write(folder.resolve("optimized.rrd"), optimized))) {
          ModelChecks.checkQueries(RrdFile.stores(bytes).orElseThrow().get(0), model, log, random);
        }
      }
    }
  }
}
