package dev.millrace.itests.tentimes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Fleet;
import dev.millrace.fixtures.Recordings;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.RawWriter;
import dev.millrace.journal.directory.Folder;
import dev.millrace.journal.directory.Manifest;
import dev.millrace.journal.directory.Segment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Small runs with properties, and how they get into a hub. */
final class SampleRuns {
  static final int FRAMES = 100;

  /** The scalars of "/speed" in one run. "/temp" has the same. */
  static final Series SPEED = Series.upTo(FRAMES);

  /** Two series, a start and a robot's name. */
  static final int ROWS = 2 * FRAMES + 2;

  private SampleRuns() {}

  /** The run fleet/run-NUMBER. Its property robot.name is "r0" or "r1", by turns. */
  static List<Message> run(int number) {
    List<Message> messages =
        new ArrayList<>(
            new Fleet()
                .run("run-" + number, Instant.ofEpochSecond(1_700_000_000L + number).toString())
                .fixed("/__properties/robot", "name", "r" + number % 2)
                .messages());
    for (String entity : List.of("/speed", "/temp")) {
      messages.add(Recordings.in(messages.get(0).store(), Recordings.scalars(entity, 0, FRAMES)));
    }
    return messages;
  }

  /** Sends batches of messages over one connection, and waits until the hub has stored them. */
  static void send(HubProcess hub, Stream<List<Message>> batches) throws Exception {
    try (RawWriter writer = new RawWriter(hub.port)) {
      for (Iterator<List<Message>> rest = batches.iterator(); rest.hasNext(); ) {
        writer.write(RawWriter.framed(rest.next()));
      }
      assertThat(writer.finish()).as("the hub replies").isTrue();
    }
  }

  /** Waits until compaction has sorted the closed segments, and deleted all that it replaced. */
  static void awaitCompaction(HubProcess hub) throws Exception {
    Await.until(
        () -> {
          Thread.sleep(250);
          Manifest manifest = Manifest.read(Folder.of(hub.directory));
          return manifest.garbage().isEmpty()
              && manifest.segments().stream().noneMatch(Segment::isLog)
              && manifest.segments().stream().noneMatch(Segment::hasDropped);
        });
  }
}
