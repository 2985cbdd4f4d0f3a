package @package@;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Map;

/** Reads one file in batches, so that a large file needs little memory. */
final class SeriesReader implements TableReader {
  private static final int BATCH_ROWS = 8192;
  private static final Field FRAME = new Field("frame", DataType.of(TypeKind.INT64), false);
  private static final Field VALUE = new Field("value", DataType.of(TypeKind.FLOAT64), false);

  private final String fileName;
  private final BufferedReader lines;
  private long lineNumber;

  SeriesReader(ByteSource bytes) {
    fileName = bytes.name();
    lines = new BufferedReader(new InputStreamReader(bytes.stream(0), UTF_8));
    if (!SeriesConverter.SIGNATURE.equals(nextLine())) {
      throw damaged("expected " + SeriesConverter.SIGNATURE);
    }
  }

  @Override
  public TableSchema schema() {
    return new TableSchema(List.of(FRAME, VALUE), Map.of());
  }

  @Override
  public List<Column> next() {
    ColumnBuilder frames = new ColumnBuilder(FRAME.type());
    ColumnBuilder values = new ColumnBuilder(VALUE.type());
    String line;
    while (frames.length() < BATCH_ROWS && (line = nextLine()) != null) {
      String[] fields = line.strip().split("\\s+");
      if (fields.length != 2) {
        throw damaged("expected a frame number and a value");
      }
      try {
        frames.addLong(Long.parseLong(fields[0]));
        values.addDouble(Double.parseDouble(fields[1]));
      } catch (NumberFormatException e) {
        throw damaged("expected two numbers");
      }
    }
    return frames.length() == 0 ? null : List.of(frames.build(), values.build());
  }

  private String nextLine() {
    lineNumber++;
    try {
      return lines.readLine();
    } catch (IOException e) {
      throw damaged(InputException.describe(e));
    }
  }

  /** Millrace shows the message of an InputException to the user as it is. */
  private InputException damaged(String cause) {
    return new InputException(fileName, "line " + lineNumber + ": " + cause);
  }
}
