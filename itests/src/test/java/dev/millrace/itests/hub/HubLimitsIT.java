package dev.millrace.itests.hub;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.transport.Connections;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.internal.transport.Methods;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.RawWriter;
import dev.millrace.itests.Run;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A hub at its limits refuses as little as it can, says so, and lets the commands through. */
class HubLimitsIT {
  @TempDir Path folder;
  private final List<RawWriter> writers = new ArrayList<>();

  @AfterEach
  void disconnect() throws IOException {
    for (RawWriter writer : writers) {
      writer.close();
    }
  }

  private HubProcess smallHub(Object... options) throws Exception {
    return new HubProcess(
        folder.resolve("data"),
        Stream.concat(Stream.of("--memory-limit", "64MB"), Stream.of(options)).toArray());
  }

  private RawWriter connect(HubProcess hub) throws IOException {
    RawWriter writer = new RawWriter(hub.port);
    writers.add(writer);
    return writer;
  }

  private static byte[] row(long frame) {
    return RawWriter.framed(List.of(Recordings.scalar("/a", frame)));
  }

  private static List<Long> exportedFrames(HubProcess hub) throws InterruptedException {
    return Recordings.frames(hub.export().stream().map(Message.AddChunk::chunk));
  }

  private static byte[] gzipped(byte[] framed) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(framed, 5, framed.length - 5);
    }
    return Recordings.concat(
        ByteBuffer.allocate(5).put((byte) 1).putInt(packed.size()).array(), packed.toByteArray());
  }

  @Test
  void aMessageThatIsTooLargeIsSkippedAloneWhateverItsSizeOrPacking() throws Exception {
    Message zeros =
        Recordings.add(
            "/cloud",
            Row.builder()
                .at(Recordings.FRAME, -1)
                .with(Recordings.BLOB.descriptor(), Recordings.blob(new byte[30_000_000]))
                .build());
    try (HubProcess hub = smallHub()) {
      RawWriter writer = connect(hub);
      writer.write(row(0));
      writer.write(ByteBuffer.allocate(5).putInt(1, 205_000_000).array());
      for (int megabyte = 0; megabyte < 205; megabyte++) {
        writer.write(new byte[1_000_000]);
      }
      writer.write(row(1));
      writer.write(RawWriter.framed(List.of(zeros)));
      writer.write(gzipped(row(2)));
      writer.write(gzipped(new byte[9_000_005]));
      writer.write(row(3));
      assertThat(writer.finish()).isTrue();
      assertThat(exportedFrames(hub)).isEqualTo(Recordings.range(0, 4));
      assertThat(hub.log())
          .containsPattern(
              "127.0.0.1:\\d+: message 2: its size is 205,000,000 bytes, and this hub takes at most 8,000,000 .* --memory-limit of 1640MB")
          .contains(
              "message 4: its size unpacked is 30,00", "message 6: its size unpacked is 9,000,000");
      assertThat(Run.millrace("stats", hub.url).ok()).contains("3 messages refused");
    }
  }

  @Test
  void aSenderThatStallsInsideALargeMessageKeepsItsStream() throws Exception {
    try (HubProcess hub = smallHub()) {
      List<byte[]> images =
          IntStream.range(0, 3)
              .mapToObj(frame -> RawWriter.framed(List.of(Recordings.image(frame, 7_000_000))))
              .toList();
      for (int i = 0; i < 2; i++) {
        connect(hub).write(images.get(i), 0, images.get(i).length - 1);
      }
      RawWriter third = connect(hub);
      third.write(images.get(2));
      assertThat(third.finish()).isTrue();
      for (int i = 0; i < 2; i++) {
        writers.get(i).write(images.get(i), images.get(i).length - 1, images.get(i).length);
        writers.get(i).write(row(10 + i));
        assertThat(writers.get(i).finish()).isTrue();
      }
      assertThat(exportedFrames(hub)).containsExactly(0L, 2L, 10L, 11L);
      assertThat(hub.log()).contains("message 1: its sender was silent inside it");
    }
  }

  @Test
  void aThousandWritersFitInTheLeastMemoryAndTheNextRefusalIsCounted() throws Exception {
    try (HubProcess hub = smallHub()) {
      for (int i = 0; i < 1000; i++) {
        connect(hub).write(row(i));
      }
      Await.until(() -> hub.get("metrics").body().contains("millrace_ingested_rows_total 1000.0"));
      assertThat(hub.get("healthz").statusCode()).isEqualTo(200);

      for (int i = 0; i < 25; i++) {
        connect(hub);
      }
      Await.until(() -> hub.get("metrics").body().contains("millrace_refused_clients_total 1.0"));
      assertThat(hub.get("healthz"))
          .returns(503, HttpResponse::statusCode)
          .extracting(HttpResponse::body)
          .asString()
          .contains("new writers are refused", "1024 writers");
      assertThat(Run.millrace("stats", hub.url).ok()).contains("1,024 connected, 1 refused");
      assertThat(Run.millrace("stats", hub.url, "--json").ok()).contains("\"refused_clients\":1");

      for (int i = 0; i < 1000; i++) {
        writers.get(i).write(RawWriter.framed(List.of(Recordings.image(1000 + i, 100_000))));
      }
      for (RawWriter writer : writers.subList(0, 1000)) {
        writer.hangUp();
      }
      Await.until(() -> hub.client().stores().get(0).diskRows() == 2000);
      assertThat(hub.get("healthz").statusCode()).isEqualTo(200);
      assertThat(hub.peakBytes()).isLessThan(MemoryBudget.processBytes(64_000_000));
    }
  }

  @Test
  void idleConnectionsGiveWayToNewOnes() throws Exception {
    List<Object> fewFiles =
        List.of("bash", "-c", "ulimit -n 600; exec \"$0\" \"$@\"", Run.MILLRACE);
    List<Socket> idle = new ArrayList<>();
    try (HubProcess hub = new HubProcess(fewFiles, folder, "--memory-limit", "64MB")) {
      RawWriter writer = connect(hub);
      writer.write(row(0));
      Await.until(() -> hub.get("metrics").body().contains("millrace_ingested_rows_total 1.0"));
      for (int i = 0; i < 700; i++) {
        idle.add(new Socket(InetAddress.getLoopbackAddress(), hub.port));
      }
      assertThat(Run.millrace("list", hub.url).ok()).contains("tests/one");
      assertThat(writer.finish()).isTrue();
    } finally {
      for (Socket socket : idle) {
        socket.close();
      }
    }
  }

  /**
   * Fills the journal, and then lets 100 clients send what they can and exit. Returns the whole
   * messages that those sent.
   */
  private long pileUpAtTheDiskLimit(HubProcess hub) throws Exception {
    StoreId big = StoreId.recording("tests", "big");
    RawWriter filler = connect(hub);
    for (int frame = 0; hub.get("healthz").statusCode() == 200; frame++) {
      filler.write(
          RawWriter.framed(List.of(Recordings.in(big, Recordings.image(frame, 500_000 + frame)))));
      long rows = frame + 1L;
      Await.until(
          () ->
              hub.get("healthz").statusCode() != 200
                  || hub.client().stores().stream().anyMatch(store -> store.diskRows() == rows));
    }
    long sent = 0;
    for (int client = 0; client < 100; client++) {
      long first = client * 48L;
      byte[] bytes =
          RawWriter.framed(
              LongStream.range(first, first + 48)
                  .mapToObj(frame -> Recordings.image(frame, 10_000))
                  .toList());
      try (RawWriter writer = new RawWriter(hub.port)) {
        int length = writer.writeWhatFits(bytes);
        for (int at = 0;
            at + 5 <= length && (at += 5 + ByteBuffer.wrap(bytes).getInt(at + 1)) <= length; ) {
          sent++;
        }
        writer.hangUp();
        writer.awaitEnd();
      }
    }
    return sent;
  }

  private static long diskRowsOfClients(HubProcess hub) throws InterruptedException {
    return hub.client().stores().stream()
        .filter(store -> store.recordingId().equals("one"))
        .mapToLong(StoreStatus::diskRows)
        .sum();
  }

  @Test
  void atTheDiskLimitTheCommandsGetThroughAndADropLetsTheWaitingRowsIn() throws Exception {
    try (HubProcess hub = smallHub("--disk-limit", "10MB")) {
      long sent = pileUpAtTheDiskLimit(hub);
      assertThat(Run.millrace("stats", hub.url).ok()).contains("writers wait");
      assertThat(Run.millrace("list", hub.url).ok()).contains("tests/big");
      Run.millrace("export", hub.url, "-o", folder.resolve("out.rrd")).ok();
      Run.millrace("drop", hub.url, "big", "--data-dir", hub.directory).ok();
      Await.until(() -> diskRowsOfClients(hub) == sent);
      assertThat(hub.log()).contains("dropped the recording tests/big");
    }
  }

  @Test
  void aHubThatStopsAtItsDiskLimitStoresWhatItHasReceived() throws Exception {
    long sent;
    try (HubProcess hub = smallHub("--disk-limit", "10MB")) {
      sent = pileUpAtTheDiskLimit(hub);
      assertThat(hub.stop()).isZero();
      assertThat(hub.log())
          .doesNotContain("\tat ", "Exception")
          .contains("All that was stored is synced");
    }
    try (HubProcess hub = smallHub("--disk-limit", "10MB")) {
      assertThat(diskRowsOfClients(hub)).isEqualTo(sent);
      Run.millrace("drop", hub.url, "big", "--data-dir", hub.directory).ok();
    }
  }

  @Test
  void oneConnectionCarriesManyFlightReaders() throws Exception {
    try (HubProcess hub = smallHub()) {
      hub.send(
          IntStream.range(0, 200).mapToObj(frame -> Recordings.image(frame, 100_000)).toList());
      QueryRequest all = QueryRequest.of(RecordingChoice.ALL, "frame", List.of(), Span.ALL);
      List<QueryResult> readers = new ArrayList<>();
      // Viewers never end, so no reader can take the place of one.
      ManagedChannel channel = Connections.to(HubUrl.parse(hub.url), null).build();
      try {
        for (int i = 0; i < 32; i++) {
          new Exchange(hub.url, channel.newCall(Methods.READ, CallOptions.DEFAULT), new Metadata())
              .sendOnly(new byte[0]);
        }
        Await.until(
            () -> hub.get("metrics").body().contains("millrace_clients{role=\"viewer\"} 32.0"));
        for (int i = 0; i < 32; i++) {
          readers.add(hub.client().query(all));
        }
        for (QueryResult reader : readers) {
          long rows = 0;
          for (List<Column> batch = reader.next(); batch != null; batch = reader.next()) {
            rows += batch.get(0).length();
          }
          assertThat(rows).isEqualTo(200);
        }
      } finally {
        channel.shutdownNow();
      }
    }
  }

  @Test
  void theLargestMemoryLimitLeavesRoomForTheRestOfTheProcess() {
    long machine =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    assertThat(
            Run.shell(
                    "timeout 20 $0 serve --no-journal --no-console --port 0 --data-dir $1 --memory-limit $2",
                    folder,
                    machine / 3 * 2 - 100_000_000)
                .failure(2))
        .contains("1.5 times its limit plus 250");
    for (long container = 350_000_000; container < 3_000_000_000L; container += 7_000_000) {
      assertThat(MemoryBudget.processBytes(MemoryBudget.largestOn(container)))
          .isBetween(container - 10, container);
      assertThat(MemoryBudget.defaultOn(container))
          .isBetween(64_000_000L, MemoryBudget.largestOn(container));
    }
  }
}
