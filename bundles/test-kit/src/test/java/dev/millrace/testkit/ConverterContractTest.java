package dev.millrace.testkit;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Each fault that a converter may have is caught by the check that is meant for it. */
class ConverterContractTest {
  enum Fault {
    NONE,
    DOTTED_EXTENSION,
    CLAIMS_NOTHING,
    CLAIMS_EVERYTHING,
    WRONG_VALUES,
    WRONG_TYPE,
    READS_ONCE,
    CLOSES_SOURCE,
    SHARES_POSITION,
    UNCHECKED_HEADER,
    CLOSES_STREAM
  }

  @Test
  void catchesAnExtensionWithADot() {
    assertCaught(
        Fault.DOTTED_EXTENSION, ConverterContract::hasANameAndPlainExtensions, "have no dot");
  }

  @Test
  void catchesAnUnrecognisedSample() {
    assertCaught(Fault.CLAIMS_NOTHING, ConverterContract::recognisesItsSample, "recognises()");
  }

  @Test
  void catchesAClaimOnOtherFiles() {
    assertCaught(
        Fault.CLAIMS_EVERYTHING, ConverterContract::leavesOtherFilesAlone, "the converter claims");
  }

  @Test
  void catchesWrongValues() {
    assertCaught(Fault.WRONG_VALUES, ConverterContract::readsItsSample, "the rows");
  }

  @Test
  void catchesABatchThatDiffersFromTheSchema() {
    assertCaught(Fault.WRONG_TYPE, ConverterContract::readsItsSample, "types of a batch");
  }

  @Test
  void catchesAnIgnoredShortRead() {
    assertCaught(
        Fault.READS_ONCE, ConverterContract::readsASourceThatGivesFewBytesAtATime, "the rows");
  }

  @Test
  void catchesAClosedSource() {
    assertCaught(Fault.CLOSES_SOURCE, ConverterContract::leavesTheSourceOpen, "closed its source");
  }

  @Test
  void catchesStateSharedBetweenFiles() {
    assertCaught(Fault.SHARES_POSITION, ConverterContract::readsTwoFilesAtOnce, "the rows");
  }

  @Test
  void catchesAnUnexplainedFailure() {
    assertCaught(
        Fault.UNCHECKED_HEADER,
        ConverterContract::readsOrRefusesAFileThatIsCutShort,
        "instead of an InputException");
  }

  @Test
  void catchesAClosedStream() {
    assertCaught(Fault.CLOSES_STREAM, ConverterContract::readsWhatItWrites, "closed the stream");
  }

  private static void assertCaught(
      Fault fault, Checks.Check<ConverterContract> check, String message) {
    Checks.assertTellsApart(check, suite(Fault.NONE), suite(fault), message);
  }

  private static ConverterContract suite(Fault fault) {
    return new ConverterContract() {
      @Override
      protected DataframeConverter newConverter() {
        return new OneBytePerRow(fault);
      }

      @Override
      protected byte[] sampleFile() {
        return new byte[] {OneBytePerRow.SIGNATURE, 10, 20, 30};
      }

      @Override
      protected Table sampleTable() {
        return StateTable.builder().integers("value").row(10).row(20).row(30).build().toTable();
      }
    };
  }

  /** A format with one signature byte, and then one byte for each row. */
  private static final class OneBytePerRow implements DataframeConverter {
    private static final byte SIGNATURE = 7;

    private final Fault fault;
    private final Queue<Long> shared = new ArrayDeque<>();

    OneBytePerRow(Fault fault) {
      this.fault = fault;
    }

    @Override
    public String name() {
      return "bytes";
    }

    @Override
    public List<String> extensions() {
      return List.of(fault == Fault.DOTTED_EXTENSION ? ".bytes" : "bytes");
    }

    @Override
    public boolean recognises(ByteBuffer head) {
      return fault == Fault.CLAIMS_EVERYTHING
          || (fault != Fault.CLAIMS_NOTHING && head.hasRemaining() && head.get() == SIGNATURE);
    }

    @Override
    public TableReader open(ByteSource source, TextHints hints, Consumer<String> notes) {
      byte[] file = readAll(source);
      if ((file.length == 0 && fault != Fault.UNCHECKED_HEADER) || file[0] != SIGNATURE) {
        throw new InputException(source.name(), "the signature is missing");
      }
      Queue<Long> values = fault == Fault.SHARES_POSITION ? shared : new ArrayDeque<>();
      for (int i = 1; i < file.length; i++) {
        values.add(file[i] + (fault == Fault.WRONG_VALUES ? 1L : 0L));
      }
      return new TableReader() {
        @Override
        public TableSchema schema() {
          TypeKind kind = fault == Fault.WRONG_TYPE ? TypeKind.INT8 : TypeKind.INT64;
          return new TableSchema(List.of(new Field("value", DataType.of(kind), true)), Map.of());
        }

        @Override
        public List<Column> next() {
          return values.isEmpty()
              ? null
              : StateTable.builder().integers("value").row(values.remove()).build().columns();
        }
      };
    }

    private byte[] readAll(ByteSource source) {
      try {
        byte[] file = new byte[(int) source.size()];
        if (fault == Fault.READS_ONCE) {
          source.read(0, file, 0, file.length);
        } else {
          source.stream(0).readNBytes(file, 0, file.length);
        }
        if (fault == Fault.CLOSES_SOURCE) {
          source.close();
        }
        return file;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void write(TableReader table, OutputStream out) throws IOException {
      out.write(SIGNATURE);
      for (List<Object> row : Tables.rows(Table.of(table))) {
        out.write(((Long) row.get(0)).intValue());
      }
      if (fault == Fault.CLOSES_STREAM) {
        out.close();
      }
    }
  }
}
