package dev.millrace.itests.hub;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Row;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.RawWriter;
import dev.millrace.itests.Run;
import dev.millrace.itests.Viewer;
import dev.millrace.rrd.Rrds;
import io.grpc.Status;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A hub in its own process, as clients and users meet it. */
class HubIT {
  private static final StoreId OTHER = StoreId.recording("tests", "../../two");

  @TempDir Path folder;

  private Path data() {
    return folder.resolve("data dir");
  }

  private static List<Long> frames(List<? extends Message> messages) {
    return Recordings.frames(Recordings.additions(messages).stream().map(Message.AddChunk::chunk));
  }

  private static List<Message.AddChunk> rows(long from, long to) {
    return LongStream.range(from, to)
        .mapToObj(frame -> Recordings.scalar("/a/" + frame % 3, frame))
        .toList();
  }

  private static List<Message.AddChunk> images(long from, long to, int bytes) {
    Cell pixels = Recordings.noise(bytes);
    return LongStream.range(from, to)
        .mapToObj(
            frame ->
                Recordings.add(
                    "/camera",
                    Row.builder()
                        .at(Recordings.FRAME, frame)
                        .with(Recordings.BLOB.descriptor(), pixels)
                        .build()))
        .toList();
  }

  @Test
  void theCommandsWorkAgainstARunningHubAndItsLiveDirectory() throws Exception {
    Path one = Files.write(folder.resolve("one.rrd"), Rrds.write(rows(0, 100)));
    Path two =
        Files.write(
            folder.resolve("two.rrd"),
            Rrds.write(List.of(Recordings.in(OTHER, Recordings.scalar("/b", 5)))));
    Path out = folder.resolve("out.rrd");
    try (HubProcess hub = new HubProcess(data(), two, "--ingest-time")) {
      assertThat(hub.log())
          .contains("disk limit of", "rerun --connect " + hub.url)
          .doesNotContain("warning");
      assertThat(Run.millrace("send", one, one, "--to", hub.url).ok())
          .contains("101 messages stored and synced");
      assertThat(Run.millrace("list", hub.url, "--json").ok())
          .contains(
              "\"recording_id\":\"one\",\"entities\":3,",
              "\"rows\":100",
              "\"disk_rows\":100",
              "../../two");
      assertThat(Run.millrace("stats", hub.url).ok())
          .contains("101 rows; 0 messages refused, 100 repeated cells");
      assertThat(
              Run.millrace(
                      "query",
                      data(),
                      "--recording",
                      "one",
                      "--index",
                      "frame",
                      "--at",
                      "7",
                      "--format",
                      "csv")
                  .ok())
          .startsWith("frame,ingest_time,")
          .contains("7.0");
      assertThat(Run.millrace("verify", data()).ok()).contains("ok; 1 segment");

      Run.millrace(
              "export",
              hub.url,
              "-o",
              out,
              "--recording",
              "one",
              "--contents",
              "/a/0",
              "--index",
              "frame",
              "--from",
              "50",
              "--to",
              "60")
          .ok();
      assertThat(
              Recordings.frames(
                  Rrds.load(Files.readAllBytes(out)).stores().stream().flatMap(Recordings::chunks)))
          .containsExactly(48L, 51L, 54L, 57L, 60L);
      assertThat(Run.millrace("export", hub.url, "-o", out, "--index", "nope").failure(2))
          .contains("unknown timeline 'nope'", "frame, ingest_time");

      assertThat(
              PosixFilePermissions.toString(
                  Files.getPosixFilePermissions(data().resolve("admin-token"))))
          .isEqualTo("rw-------");
      assertThat(Run.millrace("drop", hub.url, "one").failure(2)).contains("admin token");
      assertThatThrownBy(() -> hub.client().drop("one", "wrong"))
          .hasMessageContaining("needs the token");
      assertThatThrownBy(() -> hub.client().setStrategy("single", ""))
          .hasMessageContaining("needs the token");
      assertThatThrownBy(() -> hub.client().setSubscriber("entity-tree", true, "wrong"))
          .hasMessageContaining("needs the token");
      assertThat(hub.client().stores()).hasSize(2);
      Run.millrace("strategy", hub.url, "single", "--data-dir", data()).ok();
      assertThat(
              Run.millrace("plugins", hub.url, "--start", "entity-tree", "--data-dir", data()).ok())
          .containsPattern("single +active")
          .containsPattern("entity-tree +(running|syncing)");
      assertThat(Run.shell("MILLRACE_TOKEN=$1 $0 drop $2 tests/one", hub.token(), hub.url).ok())
          .contains("Dropped tests/one");

      assertThat(
              Run.millrace("serve", "--port", hub.port, "--data-dir", folder.resolve("x"))
                  .failure(1))
          .contains("is in use")
          .hasLineCount(1);
      assertThat(Run.millrace("serve", "--port", 0, "--data-dir", data()).failure(1))
          .contains("another hub")
          .hasLineCount(1);
      hub.kill();
      assertThat(Run.millrace("list", hub.url).failure(1)).contains("no hub is listening");
    }
    assertThat(Run.millrace("optimize", data(), "-o", out).ok()).contains("1 row");
    assertThat(Run.millrace("stats", data()).ok())
        .contains("../../two: 1 row")
        .doesNotContain("tests/one");
  }

  @Test
  void aBadChunkIsRefusedAndAKilledClientKeepsWhatArrived() throws Exception {
    try (HubProcess hub = new HubProcess(data(), "--no-journal", "--memory-limit", "64MB")) {
      byte[] damaged = RawWriter.framed(rows(-1, 0));
      Arrays.fill(damaged, 100, 200, (byte) 0xFF);
      try (RawWriter writer = new RawWriter(hub.port)) {
        writer.write(
            Recordings.concat(
                RawWriter.framed(rows(0, 5)),
                damaged,
                new byte[] {0, 0, 0, 0, 2, -1, -1},
                RawWriter.framed(images(-2, -1, 9_000_000)),
                RawWriter.framed(rows(5, 10))));
        assertThat(writer.finish()).isTrue();
      }
      assertThat(hub.log())
          .containsPattern("127.0.0.1:\\d+: message 6: .*refused")
          .contains("message 7: the message is not valid protobuf", "message 8: its size is 9");

      try (RawWriter killed = new RawWriter(hub.port)) {
        byte[] bytes = RawWriter.framed(rows(10, 3001));
        killed.write(bytes, 0, bytes.length - 9);
        killed.hangUp();
        Await.until(() -> hub.client().status().ingest().rows() == 3000);
      }
      assertThat(hub.send(rows(3000, 3010)))
          .isEqualTo(new HubClient.Receipt(10, 10, 0, false, true, null));
      assertThat(frames(hub.export())).isEqualTo(Recordings.range(0, 3010));
      HubClient.Receipt receipt = hub.send(images(0, 1, 9_000_000));
      assertThat(receipt.refused()).isOne();
      assertThat(receipt.firstRefusal()).contains("takes at most 8,000,000");
      assertThat(hub.stop()).isZero();
      assertThat(hub.log()).doesNotContain("\tat ");
    }
  }

  @Test
  void aFrozenViewerHoldsNobodyUpAndLargeMessagesTakeTurns() throws Exception {
    try (HubProcess hub = new HubProcess(data(), "--memory-limit", "64MB");
        Viewer frozen = new Viewer(hub.port);
        RawWriter stuck = new RawWriter(hub.port)) {
      byte[] half = RawWriter.framed(images(-1, 0, 7_000_000));
      stuck.write(half, 0, half.length - 1);
      ExecutorService clients = Executors.newFixedThreadPool(6);
      List<Callable<Boolean>> uploads = new ArrayList<>();
      for (int client = 0; client < 6; client++) {
        List<Message.AddChunk> images = images(client * 10L, client * 10L + 10, 3_000_000);
        uploads.add(
            () -> {
              try (RawWriter writer = new RawWriter(hub.port)) {
                writer.write(RawWriter.framed(images));
                return writer.finish();
              }
            });
      }
      for (Future<Boolean> replied : clients.invokeAll(uploads, 2, TimeUnit.MINUTES)) {
        assertThat(replied.get()).isTrue();
      }
      clients.shutdown();
      frozen.readOn();
      Await.until(() -> frozen.rows() + hub.client().status().skippedRows() == 60);
      HubStatus status = hub.client().status();
      assertThat(status.skippedRows()).isGreaterThan(30);
      assertThat(status.memory().storeBytes()).isLessThan(64_000_000);
      assertThat(frames(frozen.messages())).doesNotHaveDuplicates();
      assertThat(frames(hub.export())).isEqualTo(Recordings.range(0, 60));
    }
  }

  @Test
  void updatingTheStoresBundlePausesSourcesAndLosesNothing() throws Exception {

    try (HubProcess hub = new HubProcess(data(), "--shell");
        RawWriter writer = new RawWriter(hub.port);
        Viewer viewer = new Viewer(hub.port).readOn()) {
      hub.client().setStrategy("per-store", hub.token());
      int sent = 0;
      for (int update = 1; update <= 3; update++) {
        hub.process.getOutputStream().write("update dev.millrace.store\n".getBytes(UTF_8));
        hub.process.getOutputStream().flush();
        for (long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(45);
            hub.log().split("the store was replaced", -1).length <= update;
            sent += 20) {
          assertThat(System.nanoTime()).as(hub.log()).isLessThan(deadline);
          writer.write(RawWriter.framed(rows(sent, sent + 20)));
          Thread.sleep(2);
        }
      }
      assertThat(writer.finish()).isTrue();
      long rows = sent;
      Await.until(() -> Set.copyOf(frames(viewer.messages())).size() == rows);
      assertThat(hub.client().stores())
          .singleElement()
          .returns(rows, StoreStatus::memoryRows)
          .returns(rows, StoreStatus::diskRows);
      assertThat(hub.client().status().strategy()).isEqualTo("per-store");
    }
  }

  @Test
  void aSignalDrainsWhatClientsHaveSent() throws Exception {
    try (HubProcess hub = new HubProcess(data());
        RawWriter writer = new RawWriter(hub.port);
        Viewer viewer = new Viewer(hub.port).readOn()) {
      writer.write(RawWriter.framed(rows(0, 1)));
      Await.until(() -> viewer.rows() == 1);
      writer.write(RawWriter.framed(rows(1, 5000)));
      assertThat(hub.stop()).isZero();
      assertThat(viewer.ended.get().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
    }
    try (HubProcess hub = new HubProcess(data(), "--demo")) {
      assertThat(hub.log()).contains("Recovered 5,000 rows").doesNotContain("cut off");
      Await.until(
          () ->
              hub.client().stores().stream()
                  .anyMatch(
                      store ->
                          store.applicationId().equals("millrace-demo")
                              && store.memoryRows() > 10));
    }
  }

  @Test
  void anExportAddsWhatOnlyMemoryStillHasAndAFileIsJournaledOnce() throws Exception {
    Path file =
        Files.write(
            folder.resolve("big.rrd"),
            Rrds.write(
                LongStream.range(0, 80)
                    .mapToObj(frame -> images(frame, frame + 1, 100_000 + (int) frame).get(0))
                    .toList()));
    try (HubProcess hub =
        new HubProcess(data(), file, "--disk-limit", "4MB", "--when-full", "drop-oldest")) {
      Await.until(() -> hub.log().contains("80 new rows"));
      assertThat(hub.client().stores().get(0).diskRows()).isLessThan(60);
      assertThat(frames(hub.export())).isEqualTo(Recordings.range(0, 80));
    }
    try (HubProcess hub = new HubProcess(data(), file)) {
      Await.until(() -> hub.log().contains("in the journal from an earlier start"));
      assertThat(Run.millrace("query", data(), "--index", "frame", "--select", "frame").err())
          .contains("recording tests/one is not complete: rows up to frame");
    }
  }

  @Test
  void tlsNeedsATrustedCertificate() throws Exception {
    Path certificate = folder.resolve("cert.pem");
    Path key = folder.resolve("key.pem");
    assumeTrue(Run.shell("command -v openssl").code() == 0, "openssl makes the certificate");
    Run.of(
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-days",
            2,
            "-subj",
            "/CN=hub",
            "-addext",
            "subjectAltName=IP:127.0.0.1",
            "-keyout",
            key,
            "-out",
            certificate)
        .ok();
    assertThat(
            Run.millrace(
                    "serve",
                    "--port",
                    0,
                    "--data-dir",
                    data(),
                    "--tls-cert",
                    certificate,
                    "--tls-key",
                    certificate)
                .failure(1))
        .contains("cert.pem: this is no unencrypted private key");
    try (HubProcess hub = new HubProcess(data(), "--tls-cert", certificate, "--tls-key", key)) {
      assertThat(hub.url).startsWith("rerun+https://");
      assertThat(
              Run.millrace(
                      "send",
                      Files.write(folder.resolve("a.rrd"), Rrds.write(rows(0, 9))),
                      "--to",
                      hub.url,
                      "--tls-ca",
                      certificate)
                  .ok())
          .contains("10 messages stored");
      assertThatThrownBy(hub.client()::status).hasMessageContaining("not trusted");
      assertThat(Run.millrace("list", hub.url.replace("https", "http")).failure(1))
          .contains("rerun+https://");
    }
  }
}
