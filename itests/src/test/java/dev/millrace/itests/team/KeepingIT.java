package dev.millrace.itests.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.itests.BadNetwork;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Retention, the tag keep=true, and backups. */
class KeepingIT {
  private static final StoreId KEPT = StoreId.recording("fleet", "kept");

  @TempDir Path folder;

  private HubProcess hub(String name, Object... options) throws Exception {
    return new HubProcess(
        folder.resolve(name),
        Stream.concat(Stream.of("--no-console", "--memory-limit", "64MB"), Stream.of(options))
            .toArray());
  }

  private static List<String> names(HubProcess hub) throws InterruptedException {
    return hub.client().stores().stream().map(StoreStatus::recordingId).sorted().toList();
  }

  private static List<Message> images(long from, long to, StoreId... stores) {
    return LongStream.range(from, to)
        .<Message>mapToObj(
            frame ->
                Recordings.in(
                    stores[(int) (frame % stores.length)], Recordings.photo(frame, 50_000)))
        .toList();
  }

  @Test
  void ageCountsFromArrivalAcrossRestartsAndSparesWhatIsKept() throws Exception {
    try (HubProcess hub = hub("data", "--retain", "1h")) {
      Run.millrace("send", "fixtures/bags/ros2.mcap", "--to", hub.url).ok();
      hub.send(images(0, 4, KEPT, Recordings.STORE));
      Run.millrace("tag", hub.url, "kept", "keep=true").ok();
      assertThat(names(hub)).hasSize(3);
    }
    try (HubProcess hub = hub("data", "--retain", "1s")) {
      Await.until(() -> names(hub).equals(List.of("kept")));
      Await.until(
          () -> hub.log().contains("info: retention deleted the recording tests/one, with 2 rows"));
      hub.send(images(4, 6, Recordings.STORE));
      Await.until(() -> names(hub).equals(List.of("kept")));
    }
    assertThat(Run.millrace("list", folder.resolve("data")).ok())
        .contains("kept")
        .doesNotContain("tests");
    assertThat(Run.millrace("serve", "--retain", "30").failure(2)).contains("with its unit");
  }

  @Test
  void dropOldestSparesAKeptRecordingThatSharesItsSegments() throws Exception {
    try (HubProcess hub = hub("data", "--disk-limit", "16MB", "--when-full", "drop-oldest")) {
      hub.send(images(0, 1, KEPT));
      hub.client().tag(List.of(KEPT.toString()), List.of("keep=true"));
      hub.send(images(1, 160, KEPT, Recordings.STORE));
      hub.send(images(160, 800, Recordings.STORE));
      assertThat(hub.log())
          .contains("rows of recording tests/one")
          .doesNotContain("rows of recording fleet/kept");
    }
    assertThat(
            Run.millrace(
                    "query",
                    folder.resolve("data"),
                    "--recording",
                    "kept",
                    "--index",
                    "frame",
                    "--select",
                    "frame",
                    "--format",
                    "csv")
                .ok())
        .hasLineCount(1 + 80);
    Run.millrace("verify", folder.resolve("data")).ok();
  }

  @Test
  void aBackupIsIncrementalOutlastsAnInterruptionAndRestores() throws Exception {
    Path copy = folder.resolve("copy");
    List<String> cells;
    try (HubProcess hub = hub("data", "--segment-size", "2MB");
        BadNetwork network = new BadNetwork(hub.port)) {
      hub.send(images(0, 200, KEPT, Recordings.STORE));
      hub.client().tag(List.of(KEPT.toString()), List.of("verdict=crash"));
      hub.keep("sites", StateTable.builder().integers("n").row(7).build());
      assertThat(Run.millrace("backup", hub.url, copy).ok())
          .contains("Copied 10.", "2 recordings and 1 table");
      assertThat(Run.millrace("backup", hub.url, copy).ok()).contains("in 0 files");

      hub.send(images(0, 100, StoreId.recording("fleet", "later")));
      hub.client().drop("one", hub.token());
      network.delayMillis = 50;
      CompletableFuture<Run> interrupted =
          CompletableFuture.supplyAsync(() -> Run.millrace("backup", network.url(false), copy));
      Await.until(() -> copy.resolve("incoming/partial").toFile().length() > 0);
      network.set(BadNetwork.State.CUT);
      interrupted.get().failure(1);
      Run.millrace("verify", copy).ok();
      assertThat(Run.millrace("list", copy).ok()).contains("one").doesNotContain("later");

      assertThat(Run.millrace("backup", hub.url, copy).ok())
          .containsPattern("Copied [2-5]\\.\\d MB");
      assertThat(Run.millrace("export", hub.url, "-o", folder.resolve("all.rrd")).err())
          .contains("left out: sites");
      cells = Recordings.cells(hub.export());

      for (File segment :
          hub.directory.toFile().listFiles((unused, name) -> name.endsWith(".rrd"))) {
        Files.write(segment.toPath(), new byte[100]);
      }
      assertThat(Run.millrace("backup", hub.url, copy).ok())
          .as("a sound copy stays")
          .contains("in 0 files");
    }
    assertThat(Run.millrace("export", copy, "-o", folder.resolve("all.rrd")).err())
        .contains("left out: sites");
    try (HubProcess other = hub("other")) {
      assertThat(Run.millrace("backup", other.url, copy).failure(1))
          .contains("backup of another hub");
      assertThat(Run.millrace("backup", other.url, folder.resolve("data")).failure(1))
          .contains("a hub's own data directory");
      assertThat(Run.millrace("backup", other.url, folder).failure(1)).contains("other files");
      Run.millrace("send", copy, "--to", other.url).ok();
      assertThat(Run.millrace("query", other.url, "--table", "sites", "--format", "csv").ok())
          .isEqualTo("n\n7\n");
    }
    try (HubProcess restored = hub("copy")) {
      assertThat(Recordings.cells(restored.export())).isEqualTo(cells);
      assertThat(Run.millrace("list", restored.url, "--property", "verdict=crash").ok())
          .contains("kept");
      assertThat(restored.client().tableNames()).contains("sites");
    }
  }
}
