package dev.millrace.journal;

import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.JournalSettings;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dropping some entities of a recording, whether their rows are in memory or only on disk. */
class DropEntitiesTest {
  private static final EntityPath RIG = EntityPath.parse("/rig");

  @TempDir Path folder;
  private final List<String> log = new CopyOnWriteArrayList<>();

  private Journaled hub(long memory) throws InterruptedException {
    return new Journaled(
        new JournalSettings(
            folder,
            1_000_000_000,
            JournalSettings.WhenFull.WAIT,
            100_000,
            new MemoryBudget(memory)),
        new WatchedDisk(),
        log);
  }

  private static Set<EntityPath> entities(Journaled hub) {
    try (Reading reading = hub.open(STORE)) {
      return Set.copyOf(reading.entities());
    }
  }

  private long bytesOnDisk() {
    return Stream.of(folder.toFile().listFiles()).mapToLong(File::length).sum();
  }

  @Test
  void manyRecordingsLoseTheirEntitiesTogether() throws Exception {
    List<StoreId> runs =
        IntStream.range(0, 30).mapToObj(run -> StoreId.recording("fleet", "r" + run)).toList();
    try (Journaled hub = hub(1_000_000_000)) {
      for (StoreId run : runs) {
        hub.acknowledge(
            Recordings.in(run, Recordings.scalars("/robot", 0, 5)),
            Recordings.in(run, Recordings.image(9, 20_000)));
      }
      for (StoreId run : runs) {
        hub.pipeline.drop(run, Set.of(EntityPath.parse("/camera")));
      }
      hub.acknowledge(Recordings.in(runs.get(0), Recordings.image(7, 100)));
      Await.until(() -> runs.stream().mapToLong(hub::diskRows).sum() == 5 * 30 + 1);
    }
    try (Journaled hub = hub(1_000_000_000)) {
      assertThat(hub.allFrames(runs.get(0))).containsExactly(0L, 1L, 2L, 3L, 4L, 7L);
      assertThat(runs.subList(1, 30))
          .allMatch(run -> hub.allFrames(run).equals(Recordings.range(0, 5)));
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1_000_000, 1_000_000_000})
  void droppedEntitiesStayAwayAndCanBeSentAgain(long memory) throws Exception {
    Message.AddChunk rig = Recordings.scalars("/rig", 100, 103);
    try (Journaled hub = hub(memory)) {
      hub.acknowledge(Recordings.scalars("/robot", 0, 5), rig);
      for (int frame = 200; frame < 240; frame++) {
        hub.acknowledge(Recordings.image(frame, 100_000 + frame));
      }
      hub.pipeline.drop(STORE, Set.of(RIG, EntityPath.parse("/camera")));
      hub.journal.sync(Set.of());
      assertThat(hub.allFrames(STORE)).isEqualTo(Recordings.range(0, 5));
      assertThat(entities(hub)).containsExactly(EntityPath.parse("/robot"));
      Await.until(() -> bytesOnDisk() < 100_000);
    }
    try (Journaled hub = hub(memory)) {
      assertThat(hub.allFrames(STORE)).isEqualTo(Recordings.range(0, 5));
      assertThat(hub.diskRows(STORE)).isEqualTo(5);
      hub.acknowledge(rig);
      assertThat(hub.allFrames(STORE)).containsExactly(0L, 1L, 2L, 3L, 4L, 100L, 101L, 102L);
    }
    try (Journaled hub = hub(memory)) {
      assertThat(hub.allFrames(STORE)).hasSize(8);
    }
  }
}
