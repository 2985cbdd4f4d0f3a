package dev.millrace.itests.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.rrd.FlightWriter;
import dev.millrace.internal.transport.Connections;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.internal.transport.Methods;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.RawWriter;
import dev.millrace.itests.Run;
import dev.millrace.itests.plugins.PluginsIT;
import dev.millrace.rrd.Rrds;
import dev.millrace.rrd.wire.ProtoWriter;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** A hub with a fault says so, and gives no answer that looks whole. */
class HubFaultsIT {
  @TempDir Path folder;

  private Path data() {
    return folder.resolve("data");
  }

  /** Interrupts the thread that has the name of an entity. */
  public static final class Saboteur implements BundleActivator, StoreSubscriber {
    @Override
    public void start(BundleContext context) {
      context.registerService(StoreSubscriber.class, this, null);
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    public void onEvents(List<StoreEvent> events) {
      for (StoreEvent event : events) {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
          if (event.chunk().entity().toString().equals("/" + thread.getName())) {
            thread.interrupt();
          }
        }
      }
    }
  }

  private HubProcess sabotage(String thread) throws Exception {
    Path plugins = Files.createDirectories(folder.resolve("plugins"));
    PluginsIT.writeBundle(
        plugins.resolve("saboteur.jar"), Saboteur.class, Map.of("DynamicImport-Package", "*"));
    HubProcess hub = new HubProcess(data(), "--plugins", plugins);
    try (RawWriter writer = new RawWriter(hub.port)) {
      writer.write(RawWriter.framed(List.of(Recordings.scalar("/" + thread, 0))));
      writer.finish();
    }
    return hub;
  }

  @ParameterizedTest
  @CsvSource({
    "millrace-collector, frees memory",
    "millrace-watchdog, watches the plug-ins",
    "millrace-hub, watches the hub",
    "millrace-journal-compactor, compacts and trims the journal"
  })
  void theEndOfAVitalThreadMakesTheHubUnhealthy(String thread, String job) throws Exception {
    try (HubProcess hub = sabotage(thread)) {
      Await.until(() -> hub.get("healthz").statusCode() == 503);
      String reason = "the thread that " + job + " has stopped: java.lang.InterruptedException";
      assertThat(hub.get("healthz").body()).contains(reason);
      assertThat(Run.millrace("stats", hub.url).ok()).contains("Unhealthy: " + reason);
      assertThat(hub.get("metrics").body()).contains("millrace_healthy 0.0");
    }
  }

  @Test
  void withoutItsJournalTheHubStopsAndSaysWhy() throws Exception {
    try (HubProcess hub = sabotage("millrace-journal")) {
      Await.until(() -> !hub.process.isAlive());
      assertThat(hub.process.exitValue()).isOne();
      assertThat(hub.log()).contains("the thread that writes the journal has stopped");
    }
  }

  @Test
  void aFileIsLoadedAgainOnceItsRecordingWasDropped() throws Exception {
    Path file =
        Files.write(folder.resolve("a.rrd"), Rrds.write(List.of(Recordings.scalars("/a", 0, 50))));
    Path other =
        Files.write(
            folder.resolve("b.rrd"),
            Rrds.write(
                List.of(
                    Recordings.in(
                        StoreId.recording("tests", "two"), Recordings.scalars("/a", 0, 7)))));
    try (HubProcess hub = new HubProcess(data(), file, other)) {
      Await.until(() -> hub.log().contains("b.rrd: 7 new rows"));
      hub.client().drop("one", hub.token());
      hub.send(List.of(Recordings.scalar("/logged/since", 0)));
    }
    try (HubProcess hub = new HubProcess(data(), file, other)) {
      Await.until(() -> hub.log().contains("b.rrd is in the journal from an earlier start"));
      assertThat(hub.log()).contains("a.rrd: 50 new rows");
    }
  }

  private Path journalOfImages(int count) throws Exception {
    try (HubProcess hub = new HubProcess(data())) {
      hub.send(
          IntStream.range(0, count)
              .mapToObj(frame -> Recordings.image(frame, 100_000 + frame))
              .toList());
    }
    try (Stream<Path> files = Files.list(data())) {
      return files.filter(file -> file.toString().endsWith(".rrd")).findAny().orElseThrow();
    }
  }

  private static void flipByte(Path file, int at) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[at] ^= 0x55;
    Files.write(file, bytes);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30})
  void theDownloadOfADamagedJournalFailsAndListLeavesOutTheLostRows(int images) throws Exception {
    Path segment = journalOfImages(images);
    StoreId newer = StoreId.recording("tests", "newer");
    try (HubProcess hub = new HubProcess(data())) {
      hub.send(
          IntStream.range(0, 40)
              .mapToObj(frame -> Recordings.in(newer, Recordings.image(frame, 1_000_000)))
              .toList());
    }
    // The newer recording fills the memory, so the download has to come from disk.
    try (HubProcess hub = new HubProcess(data(), "--memory-limit", "64MB")) {
      flipByte(segment, images * 100_000 - 50_000);
      Throwable broken =
          catchThrowable(
              () ->
                  assertThat(hub.get("api/export?recording=tests/one"))
                      .returns(500, HttpResponse::statusCode)
                      .extracting(HttpResponse::body)
                      .asString()
                      .contains(segment.toString(), "checksum"));
      assertThat(broken)
          .as("a large file has begun, and is broken off")
          .satisfiesAnyOf(
              none -> assertThat(none).isNull(),
              cut -> assertThat(cut).isInstanceOf(IOException.class));
      assertThat(Run.millrace("list", hub.url, "--json").ok())
          .contains("\"disk_rows\":" + (images - 1) + ",");
    }
    try (HubProcess restarted = new HubProcess(data())) {
      assertThat(Run.millrace("list", restarted.url, "--json").ok())
          .contains("\"disk_rows\":" + (images - 1) + ",");
    }
  }

  @Test
  void aDamagedByteInASegmentsHeaderLosesNoRow() throws Exception {
    flipByte(journalOfImages(10), 1);
    assertThat(Run.millrace("stats", data(), "--continue-on-error").out()).contains("10 rows");
    try (HubProcess hub = new HubProcess(data())) {
      assertThat(hub.client().stores())
          .singleElement()
          .returns(10L, StoreStatus::memoryRows)
          .returns(10L, StoreStatus::diskRows);
    }
  }

  @ParameterizedTest
  @CsvSource({"/robot, application", "robot/, recording"})
  void aFlightPutNeedsBothIds(String name, String empty) throws Exception {
    ByteArrayOutputStream first = new ByteArrayOutputStream();
    ProtoWriter descriptor =
        new ProtoWriter().message(1, new ProtoWriter().string(3, "dataframe").string(3, name));
    first.write(descriptor.array(), 0, descriptor.size());
    new FlightWriter()
        .schema(StateTable.builder().integers("frame", "x").build().toTable().reader().schema())
        .writeTo(first);
    try (HubProcess hub = new HubProcess(data())) {
      ManagedChannel channel = Connections.to(HubUrl.parse(hub.url), null).build();
      try (Exchange put =
          new Exchange(
              hub.url, channel.newCall(Methods.PUT, CallOptions.DEFAULT), new Metadata())) {
        put.sendOnly(first.toByteArray());
        assertThatThrownBy(put::answer).hasMessageContaining("the " + empty + " id is empty");
        assertThat(hub.client().stores()).isEmpty();
      } finally {
        channel.shutdownNow();
      }
    }
  }
}
