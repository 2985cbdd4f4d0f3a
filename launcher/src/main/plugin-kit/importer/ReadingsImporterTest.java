package @package@;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.testkit.ImporterContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Inherits the tests that every importer must pass, and gives them a file to read. */
class ReadingsImporterTest extends ImporterContract {
  @Override
  protected RecordingImporter newImporter() {
    return new ReadingsImporter();
  }

  @Override
  protected byte[] sampleFile() throws IOException {
    return Files.readAllBytes(Path.of("sample.txt"));
  }

  @Override
  protected Map<String, Integer> sampleRows() {
    return Map.of("/arm", 2, "/leg", 1);
  }

  @Test
  void theGainMultipliesTheValues() throws IOException {
    assertEquals(
        List.of(List.of(5.0), List.of(-40.0)),
        read(sampleFile(), "gain=10").values("/arm", "Scalars:scalars"));
  }
}
