package @package@;

import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.Table;
import dev.millrace.testkit.ConverterContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Inherits the tests that every converter must pass, and gives them a file to read. */
class SeriesConverterTest extends ConverterContract {
  @Override
  protected DataframeConverter newConverter() {
    return new SeriesConverter();
  }

  @Override
  protected byte[] sampleFile() throws IOException {
    return Files.readAllBytes(Path.of("sample.txt"));
  }

  @Override
  protected Table sampleTable() {
    return StateTable.builder()
        .integers("frame")
        .numbers("value")
        .row(1, 0.5)
        .row(2, 1.5)
        .row(3, -4.0)
        .build()
        .toTable();
  }
}
