package dev.millrace.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.api.importer.Import;
import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.arrow.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What every {@link RecordingImporter} must do. Extend this class in a test, and give it an
 * importer, a small file in the importer's format, and the number of rows that the file holds.
 */
@Timeout(120)
public abstract class ImporterContract {
  private static final StoreId STORE = StoreId.recording("contract", "sample");
  private static final int MAX_CUTS = 200;
  private static final int MAX_BATCHES = 100_000;

  /**
   * The chunks that an import produced, with the messages of its warnings and of the parts that it
   * refused as damaged.
   */
  public record Imported(List<Chunk> chunks, List<String> warnings, List<String> refusals) {
    /** The number of rows of an entity that are not static. */
    public long rowCount(String entity) {
      return rowsOf(entity).size();
    }

    /**
     * A component's instances in each row, in order of row id. A row whose chunk has the component
     * but whose own cell is null gives null.
     */
    public List<@Nullable Object> values(String entity, String component) {
      SortedMap<RowId, @Nullable Object> found = new TreeMap<>();
      for (Chunk chunk : chunksOf(entity)) {
        int place =
            chunk.schema().components().stream()
                .map(ComponentSpec::name)
                .toList()
                .indexOf(component);
        for (int row = 0; place >= 0 && row < chunk.rowCount(); row++) {
          found.put(chunk.rowId(row), Values.get(chunk.cells(place), row));
        }
      }
      return new ArrayList<>(found.values());
    }

    private List<Chunk> chunksOf(String entity) {
      return chunks.stream()
          .filter(chunk -> chunk.entity().equals(EntityPath.parse(entity)))
          .toList();
    }

    private List<RowId> rowsOf(String entity) {
      return ids(chunksOf(entity).stream().filter(chunk -> !chunk.isStatic()).toList());
    }
  }

  /** Returns a new instance of the importer. */
  protected abstract RecordingImporter newImporter();

  /** A valid file in the importer's format, with a few rows. */
  protected abstract byte[] sampleFile() throws IOException;

  /**
   * For some entities, the number of rows that {@link #sampleFile} gives them, without static rows.
   */
  protected abstract Map<String, Integer> sampleRows();

  /** The content decides, so a file's name may be anything. */
  @Test
  public void hasANameAndRecognisesItsSample() throws IOException {
    assertFalse(newImporter().name().isBlank(), "the importer has no name");
    assertTrue(
        newImporter().recognises(SampleBytes.head(sampleFile())),
        "the importer does not recognise the sample");
  }

  /** Every importer is shown the start of other formats' files, which may be very short. */
  @Test
  public void leavesOtherFilesAlone() throws IOException {
    SampleBytes.assertLeavesOthersAlone("importer", newImporter()::recognises, sampleFile());
  }

  /** The caller owns the bytes, and may read them again. */
  @Test
  public void importsItsSampleAndLeavesTheSourceOpen() throws IOException {
    SampleBytes bytes = new SampleBytes(sampleFile());
    assertIsTheSample(read(bytes, Map.of(), false));
    assertFalse(bytes.isClosed(), "the importer closed its source");
  }

  /** A remote file may give fewer bytes than were asked for. */
  @Test
  public void readsASourceThatGivesFewBytesAtATime() throws IOException {
    assertIsTheSample(read(new SampleBytes(sampleFile(), 3), Map.of(), false));
  }

  /** Millrace reads ahead, and decodes the batches on several threads in any order. */
  @Test
  public void batchesMayBeDecodedInAnyOrder() throws IOException {
    assertIsTheSample(read(new SampleBytes(sampleFile()), Map.of(), true));
  }

  /** A store knows a row by its id, so this is what makes a second import change nothing. */
  @Test
  public void givesEachRowItsOwnIdAndTheSameOneEachTime() throws IOException {
    List<RowId> first = ids(read(sampleFile()).chunks());
    assertEquals(first.size(), Set.copyOf(first).size(), "the number of different row ids");
    assertEquals(first, ids(read(sampleFile()).chunks()), "the row ids of a second import");
  }

  /**
   * A file that is cut short gives some of its rows, or an {@link InputException} that explains why
   * not.
   */
  @Test
  public void readsOrRefusesAFileThatIsCutShort() throws IOException {
    byte[] sample = sampleFile();
    for (int length = 0; length < sample.length; length += 1 + sample.length / MAX_CUTS) {
      String cut = "the sample's first " + length + " bytes";
      try {
        Imported imported = read(Arrays.copyOf(sample, length));
        sampleRows()
            .forEach(
                (entity, rows) ->
                    assertTrue(
                        imported.rowCount(entity) <= rows,
                        cut + " give more rows than the whole file"));
      } catch (InputException refusal) {
        assertTrue(
            String.valueOf(refusal.getMessage()).startsWith("sample"),
            "the refusal of " + cut + " does not name the input");
      } catch (RuntimeException e) {
        throw new AssertionError(cut + " cause " + e + " instead of an InputException", e);
      }
    }
  }

  /**
   * Imports a file with a new importer, for a test of your own. Each option is {@code KEY=VALUE}.
   */
  protected final Imported read(byte[] file, String... options) throws IOException {
    Map<String, List<String>> given = new HashMap<>();
    for (String option : options) {
      String[] parts = option.split("=", 2);
      given.computeIfAbsent(parts[0], key -> new ArrayList<>()).add(parts[1]);
    }
    assertTrue(
        newImporter().options().containsAll(given.keySet()),
        "options() does not list all of " + given.keySet());
    return read(new SampleBytes(file), given, false);
  }

  private Imported read(ByteSource bytes, Map<String, List<String>> options, boolean backwards)
      throws IOException {
    Imported result = new Imported(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    MessageBatch.Sink sink =
        new MessageBatch.Sink() {
          @Override
          public void accept(Message message) {
            assertEquals(STORE, message.store(), "the recording that a message names");
            if (message instanceof Message.AddChunk add) {
              assertTrue(
                  add.chunk().isSortedByRowId(),
                  "a chunk's rows are not in the order of their ids");
              result.chunks.add(add.chunk());
            }
          }

          @Override
          public void refuse(InputException problem) {
            result.refusals.add(String.valueOf(problem.getMessage()));
          }
        };
    ImportRequest request =
        new ImportRequest(
            STORE, options, warning -> result.warnings.add(String.valueOf(warning.getMessage())));
    try (Import source = newImporter().open(bytes, request)) {
      List<MessageBatch> batches = new ArrayList<>();
      for (MessageBatch batch = source.next(2); batch != null; batch = source.next(2)) {
        assertTrue(batches.size() < MAX_BATCHES, "the import never reaches an end");
        batches.add(backwards ? 0 : batches.size(), batch);
      }
      batches.forEach(batch -> batch.decode(sink));
    }
    return result;
  }

  private static List<RowId> ids(List<Chunk> chunks) {
    return chunks.stream()
        .flatMap(chunk -> IntStream.range(0, chunk.rowCount()).mapToObj(chunk::rowId))
        .sorted()
        .toList();
  }

  private void assertIsTheSample(Imported imported) {
    assertFalse(sampleRows().isEmpty(), "the sample needs at least one row");
    assertEquals(List.of(), imported.warnings, "the warnings about the sample");
    assertEquals(List.of(), imported.refusals, "the refusals of parts of the sample");
    sampleRows()
        .forEach(
            (entity, rows) ->
                assertEquals((long) rows, imported.rowCount(entity), "the rows of " + entity));
  }
}
