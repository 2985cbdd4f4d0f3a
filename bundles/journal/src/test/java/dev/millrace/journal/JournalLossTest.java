package dev.millrace.journal;

import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.DerivedLog;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberContext;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.ingest.Collector;
import dev.millrace.ingest.Pipeline;
import dev.millrace.ingest.Pipelines;
import dev.millrace.ingest.subscribe.SubscriptionRegistry;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.DataDirectory;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.journal.directory.Disk;
import dev.millrace.journal.directory.Folder;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Manifest;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The journal deletes only what it must, says so, and keeps all the rest. */
class JournalLossTest {
  private static final StoreId OTHER = StoreId.recording("tests", "other");
  private static final long PLENTY = 1_000_000_000;

  @TempDir Path folder;
  private final List<String> log = new CopyOnWriteArrayList<>();

  private JournalSettings settings(long diskLimit, JournalSettings.WhenFull whenFull) {
    return new JournalSettings(folder, diskLimit, whenFull, 100_000, new MemoryBudget(PLENTY));
  }

  private Journaled open(Disk disk) throws InterruptedException {
    return new Journaled(settings(PLENTY, JournalSettings.WhenFull.WAIT), disk, log);
  }

  private Journaled openCopy(Path directory) throws InterruptedException {
    return openCopy(directory, Disk.REAL);
  }

  private Journaled openCopy(Path directory, Disk disk) throws InterruptedException {
    return new Journaled(
        new JournalSettings(
            directory, PLENTY, JournalSettings.WhenFull.WAIT, 0, new MemoryBudget(PLENTY)),
        disk,
        log);
  }

  private void copyAsAfterACrash(Path crashed) throws IOException {
    Files.copy(folder.resolve("manifest.json"), crashed.resolve("manifest.json"));
    for (Path segment : segments()) {
      Files.copy(segment, crashed.resolve(segment.getFileName()));
    }
  }

  private static void logImages(Journaled hub, StoreId store, int from, int to)
      throws InterruptedException {
    for (int frame = from; frame < to; frame++) {
      hub.acknowledge(Recordings.in(store, Recordings.image(frame, 20_000 + frame)));
    }
  }

  private List<Path> segments() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".rrd")).sorted().toList();
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {10_000_000, 0})
  void aNeighbourThatFillsTheDiskMakesWritersWaitAndDeletesNothing(long diskLimit)
      throws Exception {
    SmallDisk disk = new SmallDisk(folder, 20_000_000);
    JournalSettings settings = settings(diskLimit, JournalSettings.WhenFull.DROP_OLDEST);
    try (Journaled hub = new Journaled(settings, disk, log)) {
      logImages(hub, STORE, 0, 90);
      disk.fillUpTo(600_000);
      Await.until(() -> hub.journal.stats().waitingFor() != null || hub.diskRows(STORE) < 90);
      assertThat(hub.session.trySubmit(MessageBatch.of(List.of(Recordings.scalar("/a", 0)))))
          .isFalse();
    }
    try (Journaled restarted = new Journaled(settings, disk, log)) {
      assertThat(restarted.journal.stats().limitBytes()).isGreaterThan(9_000_000);

      disk.freeNeighbour();
      logImages(restarted, STORE, 90, 100);
      assertThat(restarted.journal.stats().deletedSegments()).isZero();
      assertThat(restarted.frames(STORE)).isEqualTo(Recordings.range(0, 100));
      assertThat(restarted.diskRows(STORE)).isEqualTo(100);
    }
  }

  @Test
  void aRecordingWhoseNewRowsWaitForTheDiskDoesNotExpire() throws Exception {
    SmallDisk disk = new SmallDisk(folder, 20_000_000);
    try (Journaled hub =
        new Journaled(settings(1_000_000, JournalSettings.WhenFull.WAIT), disk, log)) {
      logImages(hub, STORE, 0, 1);
      Instant cutoff = Instant.now().plusMillis(1);
      assertThat(hub.journal.mayExpire(STORE, cutoff)).isTrue();

      // The other recording's image blocks the journal's thread, so the row behind it stays queued.
      synchronized (disk) {
        hub.commit(List.of(Recordings.in(OTHER, Recordings.image(0, 90_000))));
        Await.until(
            () ->
                hub.journal.stats().queuedBytes() > 0
                    && Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(
                            thread ->
                                thread.getName().equals("millrace-journal")
                                    && thread.getState() == Thread.State.BLOCKED));
        hub.commit(List.of(Recordings.scalar("/a", 1)));
        assertThat(hub.journal.mayExpire(STORE, cutoff)).isFalse();
      }
    }
  }

  @Test
  void everyDeletionIsLoggedWithItsRecordingsRowsAndTimes() throws Exception {
    Pattern deletion =
        Pattern.compile("deleted (\\d+) rows of recording tests/one \\(frame (\\d+) to (\\d+)\\)");
    try (Journaled hub =
        new Journaled(settings(1_000_000, JournalSettings.WhenFull.DROP_OLDEST), Disk.REAL, log)) {
      logImages(hub, OTHER, 500, 503);
      logImages(hub, STORE, 0, 100);
      Await.until(() -> hub.journal.stats().bytes() < 750_000);
    }
    try (Journaled hub = open(Disk.REAL)) {
      long rows = 0;
      long next = 0;
      for (Matcher line = deletion.matcher(String.join("\n", log)); line.find(); ) {
        assertThat(Long.parseLong(line.group(2))).isEqualTo(next);
        rows += Long.parseLong(line.group(1));
        next = Long.parseLong(line.group(3)) + 1;
      }
      assertThat(rows).isPositive().isEqualTo(100 - hub.diskRows(STORE));
      assertThat(hub.frames(STORE)).isEqualTo(Recordings.range(next - 1, 100));
      assertThat(log)
          .anyMatch(
              line -> line.contains("deleted 2 rows of recording tests/other (frame 500 to 502)"));
    }
  }

  @Test
  void aDropGetsPastAWriteThatWaitsForAFullDiskAndMakesRoomForIt() throws Exception {
    SmallDisk disk = new SmallDisk(folder, PLENTY);
    try (Journaled hub = open(disk)) {
      logImages(hub, OTHER, 0, 42);
      hub.acknowledge(Recordings.scalar("/a", 0));
      disk.fillUpTo(0);
      hub.journal.drain();
      hub.session.submit(
          MessageBatch.of(
              List.of(
                  Recordings.image(1, 200_000),
                  Recordings.in(OTHER, Recordings.image(42, 200_000)))));
      hub.session.flush();
      Await.until(() -> String.valueOf(hub.journal.stats().waitingFor()).contains("No space left"));
      assertThat(hub.allFrames(STORE)).containsExactly(0L, 1L);

      hub.pipeline.drop(OTHER);
      assertThat(hub.journal.awaitDrops()).isTrue();
      assertThat(hub.diskRows(OTHER)).isZero();
      assertThat(hub.acknowledge(Recordings.in(OTHER, Recordings.scalar("/again", 7)))).isTrue();
    }
    disk.freeNeighbour();
    try (Journaled hub = open(disk)) {
      assertThat(hub.frames(STORE)).containsExactly(0L, 1L);
      assertThat(hub.frames(OTHER)).containsExactly(7L);
    }
  }

  @Test
  void aDropThatWasRecordedOnAFullDiskOutlastsACrash(@TempDir Path crashed) throws Exception {
    SmallDisk disk = new SmallDisk(folder, PLENTY);
    try (Journaled hub = open(disk)) {
      hub.acknowledge(Recordings.scalar("/a", 0), Recordings.in(OTHER, Recordings.scalar("/a", 5)));
      disk.fillUpTo(0);
      hub.journal.drain();
      hub.session.submit(MessageBatch.of(List.of(Recordings.image(1, 500_000))));
      hub.session.flush();
      Await.until(() -> String.valueOf(hub.journal.stats().waitingFor()).contains("No space left"));
      assertThat(hub.allFrames(STORE)).containsExactly(0L, 1L);
      hub.pipeline.drop(OTHER);
      assertThat(hub.journal.awaitDrops()).isTrue();
      copyAsAfterACrash(crashed);
      disk.freeNeighbour();
    }
    try (Journaled hub = openCopy(crashed)) {
      assertThat(hub.frames(STORE)).containsExactly(0L);
      assertThat(hub.frames(OTHER)).isEmpty();
    }
  }

  @Test
  void aHubStartsAfterACrashOnADiskWithNoRoomAtAll(@TempDir Path crashed) throws Exception {
    try (Journaled hub = open(Disk.REAL)) {
      hub.acknowledge(Recordings.scalar("/a", 0));
      copyAsAfterACrash(crashed);
    }
    SmallDisk disk = new SmallDisk(crashed, PLENTY);
    disk.fillUpTo(0);
    for (int start = 0; start < 2; start++) {
      try (Journaled hub = openCopy(crashed, disk)) {
        assertThat(hub.allFrames(STORE)).containsExactly(0L);
      }
    }
    try (Journaled hub = openCopy(crashed, disk)) {
      disk.freeNeighbour();
      assertThat(hub.acknowledge(Recordings.scalar("/a", 1))).isTrue();
    }
    try (Journaled hub = openCopy(crashed, disk)) {
      assertThat(hub.allFrames(STORE)).containsExactly(0L, 1L);
    }
  }

  @Test
  void theManifestChangesAlthoughAnotherProgramTakesTheRoomThatWasMadeForIt() throws Exception {
    SmallDisk small = new SmallDisk(folder, PLENTY);
    AtomicInteger thefts = new AtomicInteger();
    Disk contested =
        new Disk() {
          @Override
          public void write(FileChannel channel, ByteBuffer bytes, long at) throws IOException {
            if (small.freeBytes(folder) > 0 && thefts.getAndDecrement() > 0) {
              small.fillUpTo(0);
            }
            small.write(channel, bytes, at);
          }
        };
    try (LockedDirectory locked = LockedDirectory.open(folder, contested)) {
      small.fillUpTo(0);
      thefts.set(3);
      locked.update(manifest -> manifest.withGarbage(List.of("segment-00000009.rrd")));
    }
    assertThat(thefts).hasValueLessThan(0);
    assertThat(Manifest.read(Folder.of(folder)).garbage()).containsExactly("segment-00000009.rrd");
  }

  @Test
  void aRestartHasWhatMemoryHadAfterAnyMixOfRowsAndDrops() throws Exception {
    Random random = new Random(12);
    long frame = 0;
    Map<StoreId, List<Long>> before = Map.of(STORE, List.of(), OTHER, List.of());
    for (int round = 0; round < 12; round++) {
      try (Journaled hub = open(Disk.REAL)) {
        assertThat(Map.of(STORE, hub.frames(STORE), OTHER, hub.frames(OTHER)))
            .as("round %d", round)
            .isEqualTo(before);
        for (int batch = 0; batch < 3; batch++) {
          List<Message> messages = new ArrayList<>();
          for (int i = 0; i < 6; i++) {
            StoreId store = random.nextBoolean() ? STORE : OTHER;
            messages.add(
                random.nextInt(5) == 0
                    ? new Message.DropStore(store)
                    : Recordings.in(store, Recordings.scalar("/a", frame++)));
          }
          hub.session.submit(MessageBatch.of(messages));
        }
        hub.acknowledge();
        before = Map.of(STORE, hub.frames(STORE), OTHER, hub.frames(OTHER));
      }
    }
  }

  /** Logs one row at its start, and one for each row that it gets. */
  private static final class Echo implements StoreSubscriber {
    private DerivedLog derived;

    @Override
    public void start(SubscriberContext context) {
      derived = context.openLog();
      derived.log(OTHER, Recordings.scalar("/started", -1).chunk());
    }

    @Override
    public void onEvents(List<StoreEvent> events) {
      events.forEach(
          event ->
              derived.log(OTHER, Recordings.scalars("/echo", 0, event.chunk().rowCount()).chunk()));
    }
  }

  @Test
  void rowsThatASubscriberLogsBeforeAndDuringRecoveryAreJournaled() throws Exception {
    try (Journaled hub = open(Disk.REAL)) {
      logImages(hub, STORE, 0, 60);
    }
    AtomicReference<SubscriptionRegistry> subscriptions = new AtomicReference<>();
    List<Long> derived;
    try (Journaled hub =
        new Journaled(
            settings(PLENTY, JournalSettings.WhenFull.WAIT),
            Disk.REAL,
            log,
            pipeline -> {
              subscriptions.set(new SubscriptionRegistry(pipeline, log::add));
              subscriptions.get().add(new Echo(), Map.of("subscriber.name", "echo"));
              assertThatCode(subscriptions.get()::awaitIdle).doesNotThrowAnyException();
            })) {
      subscriptions.get().awaitIdle();
      subscriptions.get().close();
      hub.acknowledge();
      derived = hub.frames(OTHER);
      assertThat(derived).startsWith(-1L).hasSizeGreaterThan(10);
      assertThat(hub.diskRows(STORE)).isEqualTo(60);
      assertThat(hub.diskRows(OTHER)).isEqualTo(derived.size());
    }
    try (Journaled hub = open(Disk.REAL)) {
      assertThat(hub.frames(OTHER)).isEqualTo(derived);
    }
  }

  @Test
  void theLossOfAFileThatIsCutShortOrMissingIsCountedFromTheManifest() throws Exception {
    try (Journaled hub = open(Disk.REAL)) {
      for (int frame = 0; frame < 8; frame++) {
        hub.acknowledge(Recordings.image(frame, 70_000 + frame));
      }
    }
    Path cut = segments().get(0);
    Path missing = segments().get(1);
    long lost = Files.size(cut) - 70_000 + Files.size(missing);
    Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 100_000));
    Files.delete(missing);
    List<InputException> problems = new ArrayList<>();
    List<Message> read = new ArrayList<>();
    try (DataDirectory directory =
        new JournalComponent().read(folder, DamagePolicy.skip(problems::add))) {
      directory.messages().forEach(read::add);
    }
    assertThat(problems.stream().mapToLong(InputException::lostBytes).sum())
        .as("%s", problems)
        .isBetween(lost - 2000, lost);
    assertThat(problems)
        .anyMatch(problem -> problem.getMessage().matches(".*is missing.* 2 rows of tests/one"));
    try (Journaled hub = open(Disk.REAL)) {
      assertThat(hub.diskRows(STORE)).isEqualTo(Recordings.additions(read).size()).isEqualTo(5);
    }
  }

  @Test
  void anOpenSegmentWhoseHeaderIsZeroedKeepsItsMessages(@TempDir Path crashed) throws Exception {
    try (Journaled hub = open(Disk.REAL)) {
      logImages(hub, STORE, 0, 2);
      Files.copy(folder.resolve("manifest.json"), crashed.resolve("manifest.json"));
      byte[] bytes = Files.readAllBytes(segments().get(0));
      Arrays.fill(bytes, 0, 12, (byte) 0);
      Files.write(crashed.resolve(segments().get(0).getFileName()), bytes);
    }
    try (Journaled hub = openCopy(crashed)) {
      assertThat(hub.frames(STORE)).containsExactly(0L, 1L);
    }
  }

  @Test
  void closingTheCollectorWaitsForItsThread() throws Exception {
    for (int round = 0; round < 20; round++) {
      Set<Thread> before = Thread.getAllStackTraces().keySet();
      try (Pipeline pipeline =
          Pipelines.pipeline(new MemoryStore(), new PartitionedStrategy(), 2, 10)) {
        Collector collector = new Collector(pipeline, log::add);
        collector.set(new MemoryBudget(PLENTY));
        Thread thread =
            Thread.getAllStackTraces().keySet().stream()
                .filter(
                    each -> !before.contains(each) && each.getName().equals("millrace-collector"))
                .findAny()
                .orElseThrow();
        collector.close();
        assertThat(thread.isAlive()).isFalse();
      }
    }
  }
}
