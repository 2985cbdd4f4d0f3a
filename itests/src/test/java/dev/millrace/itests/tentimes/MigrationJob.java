package dev.millrace.itests.tentimes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.Chunk;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.journal.directory.Manifest;
import dev.millrace.rrd.RrdWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A hub that converts a data directory from format 1. The directory is written here, after the
 * pattern of {@code itests/journal/format-1}, so that the check needs no build of release 0.1.0.
 */
public final class MigrationJob {
  private static final int RUNS_PER_SEGMENT = 10;

  private MigrationJob() {}

  public static void run(Meter meter, int runs) throws Exception {
    Path directory = Files.createDirectory(meter.file("data"));
    ObjectNode manifest = Meter.JSON.createObjectNode().put("format", 1);
    ArrayNode segments = manifest.putArray("segments");
    for (int first = 0; first < runs; first += RUNS_PER_SEGMENT) {
      Path file = directory.resolve("segment-%08d.rrd".formatted(segments.size() + 1));
      writeSegment(file, first, Math.min(runs, first + RUNS_PER_SEGMENT), segments.addObject());
    }
    manifest.put("next_number", segments.size() + 1).putArray("garbage");
    Files.writeString(directory.resolve(Manifest.FILE), manifest.toString());

    meter.measure(
        "Migration from format 1, 10 runs a segment",
        () -> SampleRuns.awaitCompaction(meter.serve("data")));
    assertThat(Files.readString(directory.resolve(Manifest.FILE))).startsWith("{\"format\":2,");
    assertThat(meter.hub().client().stores())
        .hasSize(runs)
        .extracting(StoreStatus::rows)
        .containsOnly((long) SampleRuns.ROWS);
  }

  /** Writes a range of runs, and describes them in the segment's entry of the manifest. */
  private static void writeSegment(Path file, int from, int to, ObjectNode entry)
      throws IOException {
    ArrayNode parts = entry.putArray("parts");
    long memoryBytes = 0;
    long largestBytes = 0;
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      RrdWriter writer = new RrdWriter(out, true);
      for (int run = from; run < to; run++) {
        List<Message> messages = SampleRuns.run(run);
        for (Message.AddChunk message : Recordings.additions(messages)) {
          writer.write(message);
          Chunk chunk = message.chunk();
          memoryBytes += chunk.heapBytes();
          largestBytes = Math.max(largestBytes, chunk.bytes());
        }
        ObjectNode part = parts.addObject();
        part.putObject("store")
            .put("kind", "recording")
            .put("application_id", "fleet")
            .put("recording_id", "run-" + run);
        part.putObject("latest").put("frame", SampleRuns.FRAMES - 1);
        part.put("rows", SampleRuns.ROWS)
            .put("chunks", messages.size())
            .put("lost_entities", 0)
            .put("dropped", false);
      }
      writer.finish();
    }
    entry
        .put("name", file.getFileName().toString())
        .put("state", "compact")
        .put("bytes", Files.size(file))
        .put("memory_bytes", memoryBytes)
        .put("largest_bytes", largestBytes);
  }
}
