package dev.millrace.itests;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.text.Sizes;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.rrd.EnvelopeEncoder;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;

/**
 * Streams far more than the memory limit through a hub that has a frozen viewer, and follows its
 * memory.
 */
final class MemoryBench {
  private static final int TENTHS = 10;
  private static final int IMAGE_BYTES = 1_000_000;
  private static final int SCALARS_PER_IMAGE = 100;

  private final Path directory;
  private final Random random = new Random(1);
  private final EnvelopeEncoder encoder = new EnvelopeEncoder(false);
  private long frame;

  MemoryBench(Path directory) {
    this.directory = directory;
  }

  void run(boolean meshes) throws Exception {
    byte[] noise = new byte[meshes ? 20_000_000 : IMAGE_BYTES];
    random.nextBytes(noise);
    Cell blob = Recordings.blob(noise);
    int steps = meshes ? 1000 : 10_000;
    List<String> history = new ArrayList<>();
    long start = System.nanoTime();
    try (HubProcess hub = new HubProcess(directory, "--memory-limit", "256MB");
        Viewer frozen = new Viewer(hub.port)) {
      RawWriter writer = new RawWriter(hub.port);
      LongSummaryStatistics retained = new LongSummaryStatistics();
      for (int step = 1; step <= steps; step++) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(noise.length + 500_000);
        (meshes ? recording(step, blob) : mixed(blob))
            .forEach(message -> RawWriter.frameTo(bytes, encoder.encode(message)));
        writer.write(bytes.toByteArray());
        if (meshes || step == steps) {
          HubBench.require(writer.finish(), "the hub did not reply: " + hub.log());
          writer.close();
          writer = new RawWriter(hub.port);
        }
        // The second half of each tenth, since memory is still filling in the first half of the
        // first.
        if (step % (steps / 200) == 0 && (step - 1) % (steps / TENTHS) >= steps / TENTHS / 2) {
          retained.accept(hub.client().status().memory().historyBytes());
        }
        if (step % (steps / TENTHS) == 0) {
          history.add("%.1f".formatted(retained.getAverage() / 1e6));
          retained = new LongSummaryStatistics();
        }
      }
      writer.close();
      HubStatus status = hub.client().status();
      HubBench.require(status.ingest().refusedMessages() == 0 && !frozen.ended.isDone(), hub.log());
      System.out.printf(
          "%s: %.0f s, %s on disk; peak resident %s; history by tenths, in MB: %s%n  %s%n",
          meshes ? "meshes" : "mixed",
          (double) (System.nanoTime() - start) / 1e9,
          Sizes.text(status.journal().bytes()),
          Sizes.text(hub.peakBytes()),
          history,
          status.memory());
      HubBench.require(hub.stop() == 0, hub.log());
    }
    start = System.nanoTime();
    try (HubProcess hub = new HubProcess(directory, "--memory-limit", "256MB")) {
      System.out.printf(
          "  restart: %.1f s, peak resident %s%n",
          (double) (System.nanoTime() - start) / 1e9, Sizes.text(hub.peakBytes()));
    }
  }

  /** An image, and scalars of which every tenth is for an entity that never comes again. */
  private List<Message> mixed(Cell image) {
    List<Message> messages = new ArrayList<>();
    messages.add(
        Recordings.add(
            "/camera/" + random.nextInt(4),
            Row.builder()
                .at(Recordings.FRAME, frame)
                .with(Recordings.BLOB.descriptor(), image)
                .build()));
    for (int i = 0; i < SCALARS_PER_IMAGE; i++, frame++) {
      messages.add(Recordings.scalar(i % 10 == 0 ? "/track/" + frame : "/sensor/" + i, frame));
    }
    return messages;
  }

  /** A static mesh, and half a megabyte of history. */
  private List<Message> recording(int number, Cell mesh) {
    StoreId store = StoreId.recording("meshes", "run-" + number);
    List<Message> messages = new ArrayList<>(List.of(Message.SetStoreInfo.of(store)));
    messages.add(
        Recordings.in(
            store,
            Recordings.add(
                "/mesh", Row.builder().with(Recordings.BLOB.descriptor(), mesh).build())));
    for (int sensor = 0; sensor < 10; sensor++) {
      messages.add(Recordings.in(store, Recordings.scalars("/sensor/" + sensor, 0, 1400)));
    }
    return messages;
  }
}
