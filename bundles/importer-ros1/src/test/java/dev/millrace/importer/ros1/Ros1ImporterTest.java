package dev.millrace.importer.ros1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.testkit.ImporterContract;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

class Ros1ImporterTest extends ImporterContract {
  private static final Path BAGS = Path.of("../../itests/fixtures/bags");

  @Override
  protected RecordingImporter newImporter() {
    return new Ros1Importer();
  }

  @Override
  protected byte[] sampleFile() throws IOException {
    return Files.readAllBytes(BAGS.resolve("lz4.bag"));
  }

  @Override
  protected Map<String, Integer> sampleRows() {
    return Map.of("/imu", 5, "/rosout", 5, "/drive", 5);
  }

  /** A recorder writes the index, and its place in the header, only when it stops. */
  @Test
  void aBagWithoutItsIndexGivesTheSameRows() throws IOException {
    byte[] whole = sampleFile();
    ByteBuffer bytes = ByteBuffer.wrap(whole.clone()).order(ByteOrder.LITTLE_ENDIAN);
    int field = new String(whole, ISO_8859_1).indexOf("index_pos=") + "index_pos=".length();
    int index = (int) bytes.getLong(field);
    Imported unindexed = read(Arrays.copyOf(bytes.putLong(field, 0).array(), index));
    assertThat(unindexed.values("/imu", "Scalars:scalars"))
        .hasSize(5)
        .isEqualTo(read(whole).values("/imu", "Scalars:scalars"));
    assertThat(unindexed.warnings()).hasSize(1);
  }

  @Test
  void theLevelsOfALogAreThoseOfRos1() throws IOException {
    assertThat(read(sampleFile()).values("/rosout", "TextLog:level"))
        .hasToString("[[DEBUG], [INFO], [WARN], [ERROR], [CRITICAL]]");
  }
}
