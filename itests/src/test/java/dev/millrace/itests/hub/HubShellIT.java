package dev.millrace.itests.hub;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.store.Message;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.RawWriter;
import dev.millrace.itests.Run;
import dev.millrace.itests.Viewer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the shell of a running hub does to its bundles and its data. */
class HubShellIT {
  @TempDir Path folder;
  private int marks;

  /** Returns when the shell has done it, and has refused the unknown command that follows. */
  private void type(HubProcess hub, String command) throws Exception {
    String mark = "done" + marks++;
    hub.process.getOutputStream().write((command + "\n" + mark + "\n").getBytes(UTF_8));
    hub.process.getOutputStream().flush();
    Await.until(() -> hub.log().contains(mark));
  }

  private static List<Message.AddChunk> rows(long from, long to) {
    return LongStream.range(from, to).mapToObj(frame -> Recordings.scalar("/a", frame)).toList();
  }

  @Test
  void rerunsClientsStayWhileFlightIsStoppedAndStarted() throws Exception {
    try (HubProcess hub = new HubProcess(folder, "--shell", "--no-console");
        RawWriter writer = new RawWriter(hub.port);
        Viewer viewer = new Viewer(hub.port).readOn()) {
      writer.write(RawWriter.framed(rows(0, 10)));
      Await.until(() -> viewer.rows() == 10);
      int flights = hub.listFlights();

      type(hub, "lb -s flight");
      String flight = hub.log().replaceFirst("(?s).*\\b(\\d+)\\|Active.*", "$1");
      type(hub, "stop " + flight);
      assertThatThrownBy(hub::listFlights).isInstanceOf(HubException.class);
      writer.write(RawWriter.framed(rows(10, 20)));
      type(hub, "start " + flight);

      assertThat(hub.listFlights()).isEqualTo(flights);
      assertThat(writer.finish()).isTrue();
      Await.until(() -> viewer.rows() == 20);
    }
  }

  @Test
  void aHubWithoutAJournalKeepsItsRowsWhenIngestionIsUpdated() throws Exception {
    try (HubProcess hub = new HubProcess(folder, "--shell", "--no-console", "--no-journal")) {
      hub.send(rows(0, 10));
      type(hub, "update dev.millrace.ingest");
      hub.send(rows(10, 15));
      assertThat(hub.client().stores()).singleElement().returns(15L, StoreStatus::rows);
    }
  }

  @Test
  void loadAndDropReachTheJournal() throws Exception {
    Path table = Files.writeString(folder.resolve("speeds.csv"), "frame,speed\n1,2.5\n2,3.5\n");
    Path data = folder.resolve("data");
    try (HubProcess hub = new HubProcess(data, "--shell", "--no-console")) {
      hub.send(rows(0, 10));
      StoreStatus sent = hub.client().stores().get(0);
      type(hub, "load " + table);
      type(hub, "drop " + sent.applicationId() + "/" + sent.recordingId());
      hub.kill();
    }
    assertThat(Run.millrace("list", data).ok()).contains("speeds").doesNotContain("tests/");
  }
}
