package dev.millrace.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What every {@link DataframeConverter} must do. Extend this class in a test, and give it a
 * converter, a small file in the converter's format, and the table that the file holds.
 */
@Timeout(120)
public abstract class ConverterContract {
  private static final int MAX_CUTS = 200;
  private static final int MAX_BATCHES = 100_000;

  /** Returns a new instance of the converter. */
  protected abstract DataframeConverter newConverter();

  /** A valid file in the converter's format, with a few rows. */
  protected abstract byte[] sampleFile() throws IOException;

  /**
   * The column names and values that {@link #sampleFile} holds. {@link StateTable#builder} and
   * {@link StateTable#toTable} are a short way to make a table.
   */
  protected abstract Table sampleTable();

  /** Return false if the format cannot be told from its content, and only its extension counts. */
  protected boolean recognisesContent() {
    return true;
  }

  /** A file's extension is compared in lower case and without its dot. */
  @Test
  public void hasANameAndPlainExtensions() {
    DataframeConverter converter = newConverter();
    assertFalse(converter.name().isBlank(), "the converter has no name");
    for (String extension : converter.extensions()) {
      assertTrue(
          !extension.isBlank()
              && !extension.contains(".")
              && extension.equals(extension.toLowerCase(Locale.ROOT)),
          "the extension '" + extension + "' must be in lower case and have no dot");
    }
    assertTrue(
        recognisesContent() || !converter.extensions().isEmpty(),
        "no file would ever reach the converter");
  }

  /** The content decides before the extension does, so a file's name may be anything. */
  @Test
  public void recognisesItsSample() throws IOException {
    assertEquals(
        recognisesContent(),
        newConverter().recognises(SampleBytes.head(sampleFile())),
        "what recognises() says of the sample");
  }

  /** Every converter is shown the start of other formats' files, which may be very short. */
  @Test
  public void leavesOtherFilesAlone() throws IOException {
    SampleBytes.assertLeavesOthersAlone("converter", newConverter()::recognises, sampleFile());
  }

  /** The batches match the schema, and keep their values after the reader has moved on. */
  @Test
  public void readsItsSample() throws IOException {
    assertTrue(sampleTable().rowCount() > 0, "the sample table needs at least one row");
    assertIsTheSample(read(newConverter(), new SampleBytes(sampleFile())));
  }

  /** A remote file may give fewer bytes than were asked for. */
  @Test
  public void readsASourceThatGivesFewBytesAtATime() throws IOException {
    assertIsTheSample(read(newConverter(), new SampleBytes(sampleFile(), 3)));
  }

  /** The caller owns the bytes, and may read them again. */
  @Test
  public void leavesTheSourceOpen() throws IOException {
    SampleBytes bytes = new SampleBytes(sampleFile());
    read(newConverter(), bytes);
    assertFalse(bytes.isClosed(), "the converter closed its source");
  }

  /** One instance serves all files, so the position in a file belongs in the reader. */
  @Test
  public void readsTwoFilesAtOnce() throws IOException {
    DataframeConverter converter = newConverter();
    try (TableReader first = open(converter, new SampleBytes(sampleFile()));
        TableReader second = open(converter, new SampleBytes(sampleFile()))) {
      assertIsTheSample(drain(first));
      assertIsTheSample(drain(second));
    }
  }

  /**
   * A file that is cut short gives some rows, or an {@link InputException} that explains why not.
   */
  @Test
  public void readsOrRefusesAFileThatIsCutShort() throws IOException {
    byte[] sample = sampleFile();
    DataframeConverter converter = newConverter();
    for (int length = 0; length < sample.length; length += 1 + sample.length / MAX_CUTS) {
      String cut = "the sample's first " + length + " bytes";
      try {
        Table table = read(converter, new SampleBytes(Arrays.copyOf(sample, length)));
        assertTrue(
            table.rowCount() <= sampleTable().rowCount(),
            cut + " give more rows than the whole file");
      } catch (InputException refusal) {
        assertTrue(
            String.valueOf(refusal.getMessage()).startsWith("sample: "),
            "the refusal of " + cut + " does not name the input");
      } catch (RuntimeException e) {
        throw new AssertionError(cut + " cause " + e + " instead of an InputException", e);
      }
    }
  }

  /** This does not apply to a converter that only reads. */
  @Test
  public void readsWhatItWrites() throws IOException {
    DataframeConverter converter = newConverter();
    AtomicBoolean closed = new AtomicBoolean();
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public void close() {
            closed.set(true);
          }
        };
    try {
      converter.write(sampleTable().reader(), out);
    } catch (UnsupportedOperationException e) {
      abort("the converter only reads");
    }
    assertFalse(closed.get(), "write() closed the stream");
    assertIsTheSample(read(converter, new SampleBytes(out.toByteArray())));
  }

  /** Reads a file with a new converter and checks its batches, for a test of your own. */
  protected final Table read(byte[] file) {
    return read(newConverter(), new SampleBytes(file));
  }

  /** Writes a table with a new converter, for a test of your own. */
  protected final byte[] write(Table table) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    newConverter().write(table.reader(), out);
    return out.toByteArray();
  }

  /** The rows of a table as Java objects, which {@link Values} describes. */
  protected static List<List<@Nullable Object>> rows(Table table) {
    return Tables.rows(table);
  }

  private static TableReader open(DataframeConverter converter, ByteSource bytes) {
    return converter.open(bytes, TextHints.NONE, note -> {});
  }

  private static Table read(DataframeConverter converter, ByteSource bytes) {
    try (TableReader reader = open(converter, bytes)) {
      return drain(reader);
    }
  }

  private static Table drain(TableReader reader) {
    TableSchema schema = reader.schema();
    List<List<Column>> batches = new ArrayList<>();
    for (List<Column> batch = reader.next(); batch != null; batch = reader.next()) {
      assertEquals(
          schema.fields().stream().map(Field::type).toList(),
          batch.stream().map(Column::type).toList(),
          "the types of a batch differ from the schema's");
      assertTrue(
          batch.stream().map(Column::length).distinct().count() <= 1,
          "the columns of a batch differ in length");
      assertTrue(batches.size() < MAX_BATCHES, "the reader never reaches an end");
      batches.add(List.copyOf(batch));
    }
    return new Table(schema, batches);
  }

  private void assertIsTheSample(Table actual) {
    Table expected = sampleTable();
    assertEquals(Tables.columnNames(expected), Tables.columnNames(actual), "the column names");
    assertEquals(Tables.rows(expected), Tables.rows(actual), "the rows");
  }
}
