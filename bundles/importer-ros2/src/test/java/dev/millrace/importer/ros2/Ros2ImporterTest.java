package dev.millrace.importer.ros2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.importer.Import;
import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.testkit.ImporterContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Ros2ImporterTest extends ImporterContract {
  private static final Path SAMPLE = Path.of("../../itests/fixtures/bags/ros2.db3");

  @Override
  protected RecordingImporter newImporter() {
    return new Ros2Importer();
  }

  @Override
  protected byte[] sampleFile() throws IOException {
    return Files.readAllBytes(SAMPLE);
  }

  @Override
  protected Map<String, Integer> sampleRows() {
    return Map.of("/imu", 5, "/rosout", 5, "/drive", 5);
  }

  /** A recorder that died leaves no metadata.yaml, and its last messages in SQLite's log. */
  @Test
  void anUnfinishedFolderIsReadWholeAndLeftAsItIs(@TempDir Path temporary) throws Exception {
    Path live = Files.copy(SAMPLE, temporary.resolve("live.db3"));
    Path folder = Files.createDirectory(temporary.resolve("drive"));
    try (java.sql.Connection database =
            java.sql.DriverManager.getConnection("jdbc:sqlite:" + live);
        java.sql.Statement sql = database.createStatement()) {
      sql.execute("PRAGMA journal_mode = WAL");
      sql.execute(
          "INSERT INTO messages (topic_id, timestamp, data) SELECT topic_id, timestamp + 7, data FROM messages");
      Files.copy(live, folder.resolve("drive_0.db3"));
      Files.copy(Path.of(live + "-wal"), folder.resolve("drive_0.db3-wal"));
    }
    byte[] before = Files.readAllBytes(folder.resolve("drive_0.db3"));
    assertThat(newImporter().recognisesFolder(folder)).isTrue();
    Imported imported = new Imported(new ArrayList<>(), new ArrayList<>(), List.of());
    ImportRequest request =
        new ImportRequest(
            StoreId.recording("a", "b"),
            Map.of(),
            warning -> imported.warnings().add(warning.getMessage()));
    try (Import source = newImporter().openFolder(folder, request)) {
      source.forEach(
          message -> {
            if (message instanceof Message.AddChunk add) {
              imported.chunks().add(add.chunk());
            }
          });
    }
    assertThat(imported.rowCount("/imu")).isEqualTo(10);
    assertThat(imported.warnings()).singleElement().asString().contains("no metadata.yaml");
    assertThat(folder.toFile().list()).hasSize(2);
    assertThat(folder.resolve("drive_0.db3")).hasBinaryContent(before);
  }

  /** The recorder writes the user's values without quotes, although they are all text. */
  @Test
  void customDataStaysAsItWasWritten(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("metadata.yaml"),
        """
        rosbag2_bagfile_information:
          relative_file_paths: []
          starting_time: {nanoseconds_since_epoch: 1700000000000000001}
          custom_data: {serial: 007, version: 1.10, day: 2024-02-29, country: NO, empty: ~}
        """);
    BagMetadata bag = BagMetadata.of(folder, warning -> {});
    assertThat(bag.custom())
        .isEqualTo(
            Map.of(
                "serial",
                "007",
                "version",
                "1.10",
                "day",
                "2024-02-29",
                "country",
                "NO",
                "empty",
                ""));
    assertThat(bag.start()).isEqualTo(1_700_000_000_000_000_001L);
  }
}
