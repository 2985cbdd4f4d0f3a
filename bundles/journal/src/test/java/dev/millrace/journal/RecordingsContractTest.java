package dev.millrace.journal;

import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.ChunkKey;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Model;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import dev.millrace.ingest.Questions;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.query.TimeOrder;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.journal.directory.Folder;
import dev.millrace.journal.directory.Manifest;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.Rrds;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Guarantees 11, 12 and 14: the same random data gives the model's answers wherever it is kept. */
@Timeout(120)
class RecordingsContractTest {
  private static final StoreId NEIGHBOUR = StoreId.recording("tests", "neighbour");
  private static final long PLENTY = 1_000_000_000;

  /** So little that most rows, and often whole entities, leave memory. */
  private static final long SCARCE = 160_000;

  @TempDir Path folder;
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private Random random;
  private RandomLog log;
  private Model model;

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
  @interface Seeded {}

  private void logRows(int seed) {
    random = new Random(seed * 104_729L);
    log = new RandomLog(random.nextLong(), seed < 2 ? 3000 : 400);
    log = seed % 2 == 0 ? log.withTransforms() : log;
    model = new Model(log.rows);
  }

  /** With so little memory that a run keeps only a window of its chunk, or with plenty. */
  private ReadingMemory anyMemory() {
    return ReadingMemory.about(random.nextBoolean() ? 1 : PLENTY);
  }

  private void check(Shelf... shelves) throws IOException {
    check(new MergedRecordings(List.of(shelves), anyMemory()));
  }

  private void check(MergedRecordings recordings) throws IOException {
    try (Reading reading = recordings.open(STORE)) {
      Questions.checkAll(reading, model, log, random);
      assertThat(reading.horizon().isNone()).isTrue();
      assertThat(recordings.list())
          .extracting(RecordingSummary::id, RecordingSummary::rows)
          .contains(org.assertj.core.api.Assertions.tuple(STORE, reading.summary().rows()));
      assertThat(reading.summary().rows())
          .isEqualTo(Recordings.chunks(reading).mapToLong(Chunk::rowCount).sum());
    }
  }

  private Journaled hub(long memory) throws InterruptedException {
    return new Journaled(
        new JournalSettings(
            folder, PLENTY, JournalSettings.WhenFull.WAIT, 30_000, new MemoryBudget(memory)),
        new WatchedDisk(),
        warnings);
  }

  /** Another recording arrives in between, so that the segments mix the two. */
  private void send(Journaled hub, int from, int to) throws InterruptedException {
    List<Message> messages = new ArrayList<>();
    for (Message message : log.arrivals(from, to)) {
      messages.add(message);
      if (random.nextInt(10) == 0) {
        messages.add(Recordings.in(NEIGHBOUR, Recordings.scalars("/a/b", 0, 20)));
      }
    }
    hub.commit(messages);
  }

  private ByteSource file(byte[] bytes) throws IOException {
    return ByteSource.of(Files.write(Files.createTempFile(folder, "part", ".rrd"), bytes));
  }

  @Seeded
  void inMemory(int seed) throws Exception {
    logRows(seed);
    check(Shelf.of(Rrds.load(Rrds.write(log.arrivals())).stores(), Holding.Repeats.NONE));
  }

  @Seeded
  void inAFileWithItsRepeatsAndItsReplacedStaticData(int seed) throws Exception {
    logRows(seed);
    try (ByteSource file = file(Rrds.write(log.arrivals()))) {
      for (List<ChunkSource> stores :
          List.of(
              RrdFile.stores(file).orElseThrow(),
              RrdFile.scan(file, DamagePolicy.STOP, warning -> {}).stores())) {
        Questions.checkAll(
            MergedRecordings.merge(stores, Holding.Repeats.POSSIBLE, anyMemory()),
            model,
            log,
            random);
      }
    }
  }

  @Seeded
  void inSpillFilesThatOverlapEachOtherAndMemory(int seed) throws Exception {
    logRows(seed);
    int third = log.rows.size() / 3;
    List<Message> first = new ArrayList<>();
    TimeOrder.copy(
        Rrds.load(Rrds.write(log.arrivals(0, 2 * third))).store(STORE), "frame", first::add);
    byte[] second =
        Rrds.export(
            Rrds.load(Rrds.write(log.arrivals(third, 2 * third + 9))).stores(),
            ChunkLimits.DEFAULT);
    try (ByteSource a = file(Rrds.write(first));
        ByteSource b = file(second)) {
      check(
          Shelf.of(RrdFile.stores(a).orElseThrow(), Holding.Repeats.NONE),
          Shelf.of(RrdFile.stores(b).orElseThrow(), Holding.Repeats.NONE),
          Shelf.of(
              Rrds.load(Rrds.write(log.arrivals(2 * third, log.rows.size()))).stores(),
              Holding.Repeats.NONE));
    }
  }

  @Seeded
  void halfCollectedAndThenInTheDirectory(int seed) throws Exception {
    logRows(seed);
    try (Journaled hub = hub(SCARCE);
        Shelf outside = Journaled.shelf(folder)) {
      assertThat(outside.ids()).isEmpty();
      send(hub, 0, log.rows.size());
      check(hub.recordings(anyMemory()));
      hub.acknowledge();
      try (Shelf running = Journaled.shelf(folder)) {
        check(running);
      }
    }
    try (Shelf stopped = Journaled.shelf(folder)) {
      check(stopped);
    }
  }

  @Seeded
  void afterRestartsCompactionAndSendingEverythingAgain(int seed) throws Exception {
    logRows(seed);
    int half = log.rows.size() / 2;
    try (Journaled hub = hub(random.nextBoolean() ? SCARCE : PLENTY)) {
      send(hub, 0, half + 20);
    }
    try (Journaled hub = hub(SCARCE)) {
      send(hub, half, log.rows.size());
      check(hub.recordings(anyMemory()));
    }
    try (Journaled hub = hub(random.nextBoolean() ? SCARCE : PLENTY)) {
      Journaled.awaitRegrouped(folder);
      check(hub.recordings(anyMemory()));
      long stored = hub.pipeline.totals().rows();
      hub.commit(log.arrivals());
      assertThat(hub.pipeline.totals().rows()).as("rows stored again").isEqualTo(stored);
      check(hub.recordings(anyMemory()));
    }
  }

  @Seeded
  void aReadingStaysAtItsMomentThroughIngestionCompactionAndADrop(int seed) throws Exception {
    logRows(seed);
    Map<Integer, Reading> readings = new TreeMap<>();
    try (Journaled hub = hub(random.nextInt(4) == 0 ? PLENTY : SCARCE)) {
      MergedRecordings recordings = hub.recordings(anyMemory());
      for (int sent = 0, step = log.rows.size() / 4; sent < log.rows.size(); sent += step) {
        send(hub, sent, sent + step);
        readings.put(sent + step, recordings.open(STORE));
      }
      hub.acknowledge();
      Journaled.awaitRegrouped(folder);
      hub.pipeline.drop(STORE);
      assertThat(recordings.open(STORE)).isNull();
      hub.acknowledge(Recordings.scalar("/a", 1));
      Await.until(
          () ->
              Manifest.read(Folder.of(folder)).segments().stream()
                  .allMatch(segment -> segment.droppedStores().isEmpty()));
      for (Map.Entry<Integer, Reading> opened : readings.entrySet()) {
        try (Reading reading = opened.getValue()) {
          Questions.checkAll(reading, new Model(log.rows.subList(0, opened.getKey())), log, random);
        }
      }
      assertThat(hub.allFrames(STORE)).containsExactly(1L);
      Await.until(() -> Manifest.read(Folder.of(folder)).garbage().isEmpty());
    }
  }

  @Seeded
  void chunkKeysOutlastCompactionAndARestart(int seed) throws Exception {
    logRows(seed);
    Map<ChunkKey, List<String>> before = new LinkedHashMap<>();
    try (Journaled hub = hub(SCARCE)) {
      send(hub, 0, log.rows.size());
      try (Reading reading = hub.open(STORE)) {
        reading
            .entities()
            .forEach(
                entity ->
                    reading
                        .keyedChunks(entity)
                        .forEach(
                            (key, chunk) ->
                                before.put(key, Recordings.cells(Stream.of(chunk.load())))));
      }
    }
    assertThat(before.values().stream().flatMap(List::stream).sorted().toList())
        .isEqualTo(model.cells());
    assertThat(before.keySet().stream().map(ChunkKey::id)).doesNotHaveDuplicates();
    try (Journaled hub = hub(random.nextBoolean() ? SCARCE : PLENTY)) {
      Journaled.awaitRegrouped(folder);
      try (Reading reading = hub.open(STORE)) {
        before.forEach(
            (key, cells) -> {
              Chunk chunk = reading.load(key);
              assertThat(Recordings.cells(Stream.ofNullable(chunk))).isEqualTo(cells);
              assertThat(chunk.id()).isEqualTo(key.id());
            });
      }
    }
  }
}
