package dev.millrace.journal;

import static dev.millrace.fixtures.Recordings.STORE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.rrd.RrdVerifier;
import dev.millrace.rrd.Rrds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The journal, on a real pipeline and real files. */
class JournalTest {
  private static final StoreId OTHER = StoreId.recording("tests", "../other/one");
  private static final long PLENTY = 1_000_000_000;

  @TempDir Path folder;
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final WatchedDisk disk = new WatchedDisk();

  private static JournalSettings settings(
      Path directory, long diskLimit, JournalSettings.WhenFull whenFull, long memory) {
    return new JournalSettings(directory, diskLimit, whenFull, 40_000, new MemoryBudget(memory));
  }

  private JournalSettings roomy(Path directory) {
    return settings(directory, PLENTY, JournalSettings.WhenFull.WAIT, PLENTY);
  }

  private Journaled open() throws InterruptedException {
    return new Journaled(roomy(folder), disk, log);
  }

  private List<Path> segments() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".rrd")).sorted().toList();
    }
  }

  @Test
  void aPowerCutAtAnySyncLeavesEveryAcknowledgedRowOnce() throws Exception {
    disk.recording = true;
    try (Journaled hub = new Journaled(roomy(folder.resolve("live")), disk, log)) {
      for (int frame = 0; frame < 1800; frame += 20) {
        assertThat(
                hub.acknowledge(
                    Recordings.scalars("/a", frame, frame + 10),
                    Recordings.scalars("/b", frame + 10, frame + 20)))
            .isTrue();
        disk.acknowledge(frame + 20);
      }
      Await.until(() -> hub.journal.stats().compactions() >= 4);
    }
    disk.close();
    assertThat(disk.images).hasSizeGreaterThan(200);
    for (int i = 0; i < disk.images.size(); i++) {
      WatchedDisk.Image image = disk.images.get(i);
      try (Journaled recovered =
          new Journaled(roomy(image.writeTo(folder.resolve("cut-" + i))), new WatchedDisk(), log)) {
        List<Long> frames = recovered.frames(STORE);
        assertThat(frames.subList(0, Math.min(frames.size(), (int) image.acknowledged())))
            .as("cut %d", i)
            .isEqualTo(Recordings.range(0, image.acknowledged()));
        assertThat(recovered.pipeline.totals().droppedCells()).isZero();
      }
    }
    assertThat(log)
        .anyMatch(
            line -> line.contains("cut off") && line.contains("bytes after its last whole message"))
        .anyMatch(
            line -> line.contains("These recordings were cut off") && line.endsWith("tests/one"))
        .noneMatch(line -> line.contains("left out"));
  }

  @Test
  void aChecksumCatchesADamagedValueThatWouldDecode() throws Exception {
    byte[] pixels = new byte[5000];
    new Random(1).nextBytes(pixels);
    try (Journaled hub = open()) {
      hub.acknowledge(
          Recordings.add(
              "/image",
              Row.builder()
                  .at(Recordings.FRAME, 0)
                  .with(Recordings.BLOB.descriptor(), Recordings.blob(pixels))
                  .build()),
          Recordings.scalar("/a", 1));
    }
    Path segment = segments().get(0);
    byte[] bytes = Files.readAllBytes(segment);
    bytes[new String(bytes, ISO_8859_1).indexOf(new String(pixels, 2000, 16, ISO_8859_1))] ^= 1;
    Files.write(segment, bytes);
    List<InputException> problems = new ArrayList<>();
    RrdVerifier.verify(Rrds.stream(bytes), true, problems::add);
    assertThat(problems).singleElement().asString().contains("at byte", "checksum");
    try (Journaled hub = open()) {
      assertThat(hub.frames(STORE)).containsExactly(1L);
    }
    assertThat(log).singleElement().asString().contains(segment.toString(), "checksum");
  }

  @Test
  void aFullDiskHoldsSourcesBackAndDamagesNothing() throws Exception {
    try (Journaled hub = open()) {
      for (int round = 0; round < 3; round++) {
        disk.full = true;
        hub.session.submit(
            MessageBatch.of(
                List.of(Recordings.scalars("/a", 1500L * round, 1500L * round + 1500))));
        Await.until(() -> hub.journal.stats().waitingFor() != null);
        assertThat(hub.session.trySubmit(MessageBatch.of(List.of(Recordings.scalar("/a", -1)))))
            .isFalse();
        disk.full = false;
        assertThat(hub.acknowledge()).isTrue();
      }
    }
    try (Journaled hub = open()) {
      assertThat(hub.frames(STORE)).isEqualTo(Recordings.range(0, 4500));
    }
    assertThat(log)
        .anyMatch(line -> line.contains("No space left on device"))
        .noneMatch(line -> line.contains("damaged"));
  }

  @Test
  void afterAFailedSyncNothingIsCalledDurable() throws Exception {
    try (Journaled hub = open()) {
      assertThat(hub.acknowledge(Recordings.scalar("/a", 1))).isTrue();
      disk.syncFails = true;
      assertThat(hub.acknowledge(Recordings.scalar("/a", 2))).isFalse();
      disk.syncFails = false;
      assertThat(hub.acknowledge(Recordings.scalar("/a", 3))).isFalse();
      assertThat(hub.journal.problem()).contains("a sync of the journal has failed");
    }
  }

  @Test
  void atTheDiskLimitSourcesWaitUntilARecordingIsDropped() throws Exception {
    JournalSettings settings = settings(folder, 1_000_000, JournalSettings.WhenFull.WAIT, PLENTY);
    int frame = 0;
    try (Journaled hub = new Journaled(settings, disk, log)) {
      for (; hub.journal.stats().waitingFor() == null; frame++) {
        hub.acknowledge(
            Recordings.in(OTHER, Recordings.image(frame, 20_000 + frame)),
            Recordings.scalar("/a", frame));
      }
      assertThat(hub.journal.stats().bytes()).isBetween(800_000L, 1_000_000L);
      assertThat(log.get(0)).contains("of its 1.0 MB; at that limit, writers will wait");
      assertThat(hub.session.trySubmit(MessageBatch.of(List.of(Recordings.scalar("/a", -1)))))
          .isFalse();
      hub.pipeline.drop(OTHER);
      hub.acknowledge(Recordings.in(OTHER, Recordings.image(1000, 20_000 + 1000)));
      Await.until(() -> hub.journal.stats().bytes() < 200_000);
    }
    try (Journaled hub = new Journaled(settings, disk, log)) {
      assertThat(hub.frames(STORE)).isEqualTo(Recordings.range(0, frame));
      assertThat(hub.frames(OTHER)).containsExactly(1000L);
    }
  }

  /** A layout, a static value, and a value that is logged once; and then far more than fits. */
  private void fill(Journaled hub) throws InterruptedException {
    StoreId blueprint = new StoreId(StoreId.Kind.BLUEPRINT, "tests", "layout");
    hub.acknowledge(
        Recordings.in(blueprint, Recordings.scalar("/view", 0)),
        new Message.ActivateBlueprint(blueprint, true, true),
        Recordings.add("/map", Row.builder().with(Recordings.VALUE, 4.0).build()),
        Recordings.scalars("/once", 0, 3));
    for (int frame = 10; frame < 310; frame++) {
      hub.session.submit(
          MessageBatch.of(List.of(Recordings.in(STORE, Recordings.image(frame, 20_000 + frame)))));
    }
    hub.acknowledge();
  }

  private static void assertKeepsWhatCollectionWould(List<? extends ChunkSource> stores) {
    assertThat(stores)
        .filteredOn(store -> store.activation() != null)
        .singleElement()
        .satisfies(layout -> assertThat(Recordings.cells(layout)).hasSize(1));
    ChunkSource recording =
        stores.stream().filter(store -> store.id().equals(STORE)).findAny().orElseThrow();
    long horizon = recording.horizon().times().get("frame");
    assertThat(horizon).isBetween(200L, 300L);
    assertThat(Recordings.frames(Recordings.chunks(recording)))
        .startsWith(2L)
        .endsWith(Recordings.range(horizon, 310).toArray(new Long[0]))
        .hasSize(311 - (int) horizon);
    assertThat(recording.staticCell(EntityPath.parse("/map"), Recordings.VALUE.name())).isNotNull();
  }

  @Test
  void theOldestSegmentsGoAfterACheckpoint() throws Exception {
    JournalSettings settings =
        settings(folder, 1_500_000, JournalSettings.WhenFull.DROP_OLDEST, PLENTY);
    try (Journaled hub = new Journaled(settings, disk, log)) {
      fill(hub);
      Await.until(() -> hub.journal.stats().bytes() < 1_150_000);
    }
    try (Shelf directory = Journaled.shelf(folder)) {
      MergedRecordings recordings = Journaled.recordingsOf(directory);
      List<Reading> readings = recordings.ids().stream().map(recordings::open).toList();
      assertKeepsWhatCollectionWould(readings);
      readings.forEach(Reading::close);
    }
    assertThat(segments().stream().mapToLong(file -> file.toFile().length()).sum())
        .isLessThan(1_500_000);
    try (Journaled hub = new Journaled(settings, disk, log)) {
      assertKeepsWhatCollectionWould(hub.store.snapshot().stores());
    }
  }

  @Test
  void aRestartLoadsOnlyWhatFitsInMemory() throws Exception {
    JournalSettings settings = settings(folder, PLENTY, JournalSettings.WhenFull.WAIT, 2_000_000);
    try (Journaled hub = new Journaled(settings, disk, log)) {
      fill(hub);
    }
    try (Journaled hub = new Journaled(settings, disk, log)) {
      assertThat(hub.pipeline.totals().rows()).isLessThan(70);
      Await.until(() -> hub.store.snapshot().historyBytes() <= settings.memory().history());
      assertKeepsWhatCollectionWould(hub.store.snapshot().stores());
      assertThat(hub.journal.stores())
          .filteredOn(store -> store.id().equals(STORE))
          .singleElement()
          .returns(304L, StoreSummary::rows);
    }
  }

  @Test
  void aDirectoryThatCannotBeTrustedIsRefusedAndLeftAlone() throws Exception {
    try (Journaled hub = open()) {
      hub.acknowledge(Recordings.scalar("/a", 1));
      assertThatThrownBy(this::open).hasMessageContaining("another hub is using");
    }
    Path manifest = folder.resolve("manifest.json");
    String sound = Files.readString(manifest);
    Files.writeString(manifest, sound.replace("\"format\":2", "\"format\":3"));
    assertThatThrownBy(this::open).hasMessageContaining("format 3, which needs a later Millrace");
    Files.writeString(manifest, sound.substring(0, 50));
    assertThatThrownBy(this::open)
        .hasMessageContaining("manifest.json: the manifest is damaged at line 1");
    Files.writeString(
        manifest, sound.replace("\"garbage\":[]", "\"garbage\":[\"../elsewhere.rrd\"]"));
    assertThatThrownBy(this::open).hasMessageContaining("the manifest is damaged");
    Files.delete(manifest);
    assertThatThrownBy(this::open).hasMessageContaining("does not list this file");
    Files.writeString(manifest, sound);
    try (Journaled hub = open()) {
      assertThat(hub.frames(STORE)).containsExactly(1L);
    }
    Files.delete(segments().get(0));
    try (Journaled hub = open()) {
      assertThat(hub.journal.stats().bytes()).isZero();
    }
    assertThat(log).singleElement().asString().contains("is gone");
  }
}
