package dev.millrace.journal;

import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.read.Shelf;
import dev.millrace.journal.directory.Disk;
import dev.millrace.journal.directory.Folder;
import dev.millrace.journal.directory.Manifest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A directory of format 1 becomes one of format 2, and an index can always be made again from its
 * segment.
 */
class JournalMigrationTest {
  private static final Path FORMAT_1 = Path.of("../../itests/journal/format-1");
  private static final StoreId ARM = StoreId.recording("fixture", "arm");

  @TempDir Path folder;
  private final List<String> log = new CopyOnWriteArrayList<>();

  private Journaled open(Path directory, Disk disk) throws InterruptedException {
    return new Journaled(
        new JournalSettings(
            directory,
            1_000_000_000,
            JournalSettings.WhenFull.WAIT,
            40_000,
            new MemoryBudget(200_000)),
        disk,
        log);
  }

  private static List<String> cells(Path directory, StoreId id) {
    try (Shelf shelf = Journaled.shelf(directory);
        Reading reading = Journaled.recordingsOf(shelf).open(id)) {
      return Recordings.cells(reading);
    }
  }

  private Path copyOfFormat1(String name) throws IOException {
    Path copy = Files.createDirectory(folder.resolve(name));
    for (File file : FORMAT_1.toFile().listFiles(File::isFile)) {
      Files.copy(file.toPath(), copy.resolve(file.getName()));
    }
    return copy;
  }

  @Test
  void aPowerCutAtAnyPointOfTheMigrationLosesNothing() throws Exception {
    List<String> expected = cells(FORMAT_1, ARM);
    Path live = copyOfFormat1("live");
    WatchedDisk disk = new WatchedDisk();
    disk.startFrom(live);
    try (Journaled hub = open(live, disk)) {
      Journaled.awaitRegrouped(live);
      Await.until(() -> Manifest.read(Folder.of(live)).garbage().isEmpty());
      assertThat(hub.journal.stats().compactions()).isPositive();
    }
    disk.close();
    assertThat(Files.readString(live.resolve(Manifest.FILE))).startsWith("{\"format\":2,");
    assertThat(disk.images).hasSizeGreaterThan(8);
    for (int i = 0; i < disk.images.size(); i++) {
      Path cut = disk.images.get(i).writeTo(folder.resolve("cut-" + i));
      assertThat(cells(cut, ARM)).as("cut %d", i).isEqualTo(expected).isNotEmpty();
      try (Journaled hub = open(cut, new WatchedDisk());
          Reading reading = hub.open(ARM)) {
        assertThat(Recordings.cells(reading)).as("cut %d, served", i).isEqualTo(expected);
      }
    }
  }

  /** Release 0.1.0 journaled a row again if it was sent after it had left memory. */
  @Test
  void rowsThatFormat1HasTwiceCountOnce() throws Exception {
    List<String> expected = cells(FORMAT_1, ARM);
    Path data = copyOfFormat1("twice");
    Files.copy(data.resolve("segment-00000051.rrd"), data.resolve("segment-00000049.rrd"));
    String manifest = Files.readString(data.resolve(Manifest.FILE));
    String entry =
        manifest.substring(
            manifest.indexOf("{\"name\":\"segment-00000051"),
            manifest.indexOf("{\"name\":\"segment-00000052"));
    Files.writeString(
        data.resolve(Manifest.FILE),
        manifest.replace(entry, entry.replace("00000051", "00000049") + entry));
    assertThat(cells(data, ARM)).isEqualTo(expected);
    try (Journaled hub = open(data, new WatchedDisk())) {
      for (int round = 0; round < 2; round++) {
        try (Reading reading = hub.open(ARM)) {
          assertThat(Recordings.cells(reading)).isEqualTo(expected);
          assertThat(reading.summary().rows())
              .isEqualTo(Recordings.chunks(reading).mapToLong(Chunk::rowCount).sum());
        }
        Journaled.awaitRegrouped(data);
      }
    }
  }

  @Test
  void anIndexThatIsMissingOrDamagedAnywhereChangesNoAnswer() throws Exception {
    Path data = folder.resolve("data");
    try (Journaled hub = open(data, new WatchedDisk())) {
      for (int frame = 0; frame < 6000; frame += 300) {
        hub.acknowledge(
            Recordings.scalars("/a", frame, frame + 200),
            Recordings.scalars("/b", frame + 200, frame + 300));
      }
    }
    List<String> expected = cells(data, STORE);
    Random random = new Random(16);
    for (int round = 0; round < 8; round++) {
      for (File index : data.toFile().listFiles((unused, name) -> name.endsWith(".idx"))) {
        byte[] bytes = Files.readAllBytes(index.toPath());
        int at = random.nextInt(bytes.length + 1);
        switch (random.nextInt(3)) {
          case 0 -> Files.delete(index.toPath());
          case 1 -> Files.write(index.toPath(), Arrays.copyOf(bytes, at));
          default -> {
            Arrays.fill(bytes, at, Math.min(bytes.length, at + 4), (byte) 0x55);
            Files.write(index.toPath(), bytes);
          }
        }
      }
      assertThat(cells(data, STORE)).isEqualTo(expected);
      try (Journaled hub = open(data, new WatchedDisk());
          Reading reading = hub.open(STORE)) {
        assertThat(Recordings.cells(reading)).isEqualTo(expected).hasSize(6000);
      }
    }
    assertThat(log).isEmpty();
  }
}
