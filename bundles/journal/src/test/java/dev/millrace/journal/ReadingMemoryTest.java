package dev.millrace.journal;

import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.ReadingException;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.query.DataframeCursor;
import dev.millrace.query.DataframeQuery;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Readings share a bounded memory, and one that is forgotten holds neither memory nor files for
 * good.
 */
@Timeout(60)
class ReadingMemoryTest {
  private static final MemoryBudget BUDGET = new MemoryBudget(4_000_000);
  private static final EntityPath CAMERA = EntityPath.parse("/camera");

  @TempDir Path folder;

  /** A hub whose images are all on disk, and of which only the last few are in memory. */
  private Journaled hubWithImages() throws Exception {
    Journaled hub =
        new Journaled(
            new JournalSettings(
                folder, 1_000_000_000, JournalSettings.WhenFull.WAIT, 1_000_000, BUDGET),
            new WatchedDisk(),
            new CopyOnWriteArrayList<>());
    for (int frame = 0; frame < 20; frame++) {
      hub.acknowledge(Recordings.image(frame, 400_000));
    }
    return hub;
  }

  @Test
  void anyNumberOfReadersFinishWithinTheSharedMemory() throws Exception {
    ReadingMemory memory = ReadingMemory.strict(BUDGET, ReadingMemory.Patience.DEFAULT);
    ExecutorService threads = Executors.newFixedThreadPool(16);
    AtomicLong most = new AtomicLong();
    try (Journaled hub = hubWithImages()) {
      MergedRecordings recordings = hub.recordings(memory);
      Callable<Long> reader =
          () -> {
            try (Reading reading = recordings.open(STORE)) {
              DataframeCursor rows = DataframeQuery.on("frame").run(reading);
              long count = 0;
              for (; rows.next(); count++) {
                most.accumulateAndGet(memory.bytes(), Math::max);
              }
              return count;
            }
          };
      for (Future<Long> rows : threads.invokeAll(Collections.nCopies(16, reader))) {
        assertThat(rows.get()).isEqualTo(20);
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(most.get()).isBetween(400_000L, BUDGET.readings() + BUDGET.oneReading());
  }

  @Test
  void aChunkThatIsLoadedInPassingStaysOutOfTheCache() throws Exception {
    ReadingMemory memory = ReadingMemory.about(64 << 20);
    try (Journaled hub = hubWithImages()) {
      for (boolean passing : new boolean[] {true, false}) {
        try (Reading reading = hub.recordings(memory).open(STORE)) {
          ChunkHandle image = reading.chunks(CAMERA).get(0);
          assertThat((passing ? image.loadInPassing() : image.load()).rowCount()).isPositive();
        }
        assertThat(memory.bytes() == 0).isEqualTo(passing);
      }
    }
  }

  @Test
  void aDropThatALoweredLimitKeepsFromFreeingItsSpaceIsLogged() throws Exception {
    StoreId other = StoreId.recording("tests", "other");
    List<String> log = new CopyOnWriteArrayList<>();
    // Forwarding keeps the two recordings in one file, since it is not sorted until it is sent.
    for (long limit : new long[] {4_000_000, 1_000_000}) {
      try (Journaled hub =
          new Journaled(
              new JournalSettings(
                  folder,
                  1_000_000_000,
                  JournalSettings.WhenFull.WAIT,
                  1_000_000,
                  new MemoryBudget(limit),
                  true),
              new WatchedDisk(),
              log)) {
        if (limit == 4_000_000) {
          hub.acknowledge(
              Recordings.image(0, 400_000), Recordings.in(other, Recordings.scalar("/a", 1)));
        } else {
          hub.pipeline.drop(other);
          Await.until(
              () ->
                  log.stream().anyMatch(line -> line.contains("its other rows are not forwarded")));
        }
      }
    }
  }

  @Test
  void idleReadingsGiveWayToOneThatNeedsTheirMemory() throws Exception {
    ReadingMemory memory =
        ReadingMemory.strict(
            BUDGET, new ReadingMemory.Patience(Duration.ofHours(1), Duration.ofMillis(500)));
    try (Journaled hub = hubWithImages()) {
      List<Reading> readings =
          Stream.generate(() -> hub.recordings(memory).open(STORE)).limit(3).toList();
      for (Reading reading : readings) {
        assertThat(reading.chunks(CAMERA).get(0).load().rowCount()).isOne();
      }
      assertThat(readings.get(0).revoked().toCompletableFuture().get())
          .contains("nothing was read", "short of memory");
      assertThatThrownBy(() -> readings.get(0).chunks(CAMERA)).isInstanceOf(ReadingException.class);
      readings.forEach(Reading::close);
    }
  }

  @Test
  void aForgottenReadingKeepsItsFilesOnlyUntilItExpires() throws Exception {
    ReadingMemory memory =
        ReadingMemory.strict(BUDGET, new ReadingMemory.Patience(Duration.ZERO, Duration.ZERO));
    try (Journaled hub = hubWithImages()) {
      Reading forgotten = hub.recordings(memory).open(STORE);
      hub.pipeline.drop(STORE);
      Await.until(() -> hub.journal.stats().segments() == 0);
      assertThat(Recordings.frames(Recordings.chunks(forgotten)))
          .isEqualTo(Recordings.range(0, 20));
      memory.expire(false);
      Await.until(
          () -> folder.toFile().list((unused, name) -> name.matches(".*\\.(rrd|idx)")).length == 0);
      assertThat(forgotten.revoked()).isCompleted();
    }
  }
}
