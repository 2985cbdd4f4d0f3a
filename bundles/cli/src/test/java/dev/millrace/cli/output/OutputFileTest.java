package dev.millrace.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A finished output outlasts a power cut. Flight Recorder shows what was synced. */
class OutputFileTest {
  @Test
  void theFileIsSyncedAndThenItsDirectory(@TempDir Path folder, @TempDir Path other)
      throws IOException {
    Path events = other.resolve("syncs.jfr");
    try (Recording syncs = new Recording();
        OutputFile file = new OutputFile(folder.resolve("out.rrd"))) {
      syncs.enable("jdk.FileForce").withoutThreshold();
      syncs.start();
      file.write(out -> 0);
      syncs.dump(events);
    }
    List<Path> synced =
        RecordingFile.readAllEvents(events).stream()
            .sorted(Comparator.comparing(RecordedEvent::getStartTime))
            .map(event -> Path.of(String.valueOf(event.getString("path"))))
            .filter(path -> path.startsWith(folder))
            .toList();
    assertThat(synced).hasSize(2).endsWith(folder);
    assertThat(folder.toFile().list()).containsExactly("out.rrd");
  }
}
