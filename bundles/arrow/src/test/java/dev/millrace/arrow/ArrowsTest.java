package dev.millrace.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Vectors as programs fill them, vectors that are wrong, and who owns which memory. */
class ArrowsTest {
  private static final ArrowType.Int INT32 = new ArrowType.Int(32, true);

  private final BufferAllocator allocator = new RootAllocator();

  @AfterEach
  void nothingLeaks() {
    allocator.close();
  }

  private static List<Object> values(Column column) {
    return Values.list(column, 0, column.length());
  }

  private VarCharVector texts(String... values) {
    VarCharVector vector = new VarCharVector("texts", allocator);
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null) {
        vector.setSafe(i, values[i].getBytes(UTF_8));
      }
    }
    vector.setValueCount(values.length);
    return vector;
  }

  private static Table numbers(long... batches) {
    DataType type = DataType.of(TypeKind.INT64);
    List<List<Column>> columns = new ArrayList<>();
    for (long value : batches) {
      ColumnBuilder column = new ColumnBuilder(type);
      LongStream.range(0, 1000).forEach(row -> column.addLong(value));
      columns.add(List.of(column.build()));
    }
    return new Table(new TableSchema(List.of(new Field("n", type, true)), Map.of()), columns);
  }

  @Test
  void aColumnOutlivesItsVector() {
    Column column;
    try (VarCharVector vector = texts(null, "é", null, "b", null)) {
      column = Arrows.column(vector);
      vector.getDataBuffer().setByte(0, 0xFF);
    }
    assertThat(values(column)).containsExactly(null, "é", null, "b", null);
  }

  @Test
  void vectorsThatWereNeverAllocatedAreEmpty() {
    try (VarCharVector texts = new VarCharVector("texts", allocator);
        ListVector lists = ListVector.empty("lists", allocator)) {
      lists.addOrGetVector(FieldType.nullable(INT32));
      assertThat(Arrows.table(VectorSchemaRoot.of(texts, lists)).batches().get(0))
          .hasSize(2)
          .allMatch(column -> column.length() == 0);
    }
  }

  @Test
  void viewsMayLieInSeveralBuffers() {
    List<String> expected = IntStream.range(0, 3000).mapToObj(i -> "é".repeat(i % 40) + i).toList();
    try (ViewVarCharVector vector = new ViewVarCharVector("views", allocator)) {
      for (int i = 0; i < expected.size(); i++) {
        vector.setSafe(i, expected.get(i).getBytes(UTF_8));
      }
      vector.setValueCount(expected.size());
      assertThat(vector.getDataBuffers()).hasSizeGreaterThan(1);
      assertThat(values(Arrows.column(vector))).isEqualTo(expected);
    }
  }

  @Test
  void invalidTextAndOffsetsAreRefused() {
    Map<String, Consumer<VarCharVector>> faults =
        Map.of(
            "invalid UTF-8", vector -> vector.getDataBuffer().setByte(0, 0xFF),
            "offsets that go backwards", vector -> vector.getOffsetBuffer().setInt(4, 4),
            "offsets beyond its values", vector -> vector.getOffsetBuffer().setInt(12, 1 << 20));
    faults.forEach(
        (message, fault) -> {
          try (VarCharVector vector = texts("é", "b", "c")) {
            fault.accept(vector);
            assertThatThrownBy(() -> Arrows.column(vector))
                .isInstanceOf(MalformedDataException.class)
                .hasMessageContainingAll("column 'texts'", message);
          }
        });
  }

  @Test
  void keysAreLookedUpByTheirDictionarysIdAndChecked() {
    DictionaryEncoding encoding = new DictionaryEncoding(42, false, INT32);
    try (VarCharVector words = texts("idle", "moving");
        IntVector keys = new IntVector("state", new FieldType(true, INT32, encoding), allocator)) {
      MapDictionaryProvider dictionaries =
          new MapDictionaryProvider(new Dictionary(words, encoding));
      keys.setSafe(0, 1);
      keys.setSafe(2, 0);
      keys.setValueCount(3);
      VectorSchemaRoot vectors = VectorSchemaRoot.of(keys, keys);
      assertThat(Arrows.table(vectors, dictionaries).batches().get(0))
          .hasSize(2)
          .allSatisfy(column -> assertThat(values(column)).containsExactly("moving", null, "idle"));

      assertThatThrownBy(() -> Arrows.table(vectors)).hasMessageContaining("42");
      keys.set(2, 2);
      assertThatThrownBy(() -> Arrows.table(vectors, dictionaries))
          .isInstanceOf(MalformedDataException.class)
          .hasMessageContaining("a key beyond its dictionary");
    }
  }

  @Test
  void vectorsOfDifferentLengthsAreRefused() {
    try (VectorSchemaRoot vectors = VectorSchemaRoot.of(texts("a", "b"), texts("a"))) {
      assertThatThrownBy(() -> Arrows.table(vectors))
          .isInstanceOf(MalformedDataException.class)
          .hasMessageContaining("1 values for 2 rows");
    }
  }

  @Test
  void aChildThatTheSchemaLacksIsNotDroppedSilently() {
    try (StructVector struct = StructVector.empty("pose", allocator)) {
      VectorSchemaRoot vectors = VectorSchemaRoot.of(struct);
      struct.addOrGet("x", FieldType.nullable(INT32), IntVector.class).setSafe(0, 7);
      struct.setIndexDefined(0);
      vectors.setRowCount(1);
      assertThatThrownBy(() -> Arrows.table(vectors))
          .isInstanceOf(MalformedDataException.class)
          .hasMessageContaining("schema");
      vectors.syncSchema();
      assertThat(values(Arrows.table(vectors).batches().get(0).get(0)))
          .containsExactly(Map.of("x", 7L));
    }
  }

  @Test
  void decimalsThatArrowJavaCannotHoldAreRefused() throws IOException {
    Field prices = new Field("prices", DataType.listOf(DataType.decimal(64, 12, 2)), true);
    Table table = new Table(new TableSchema(List.of(prices), Map.of()), List.of());
    try (ArrowReader reader = Arrows.reader(table.reader(), allocator)) {
      assertThatThrownBy(reader::loadNextBatch)
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("decimal");
    }
  }

  @Test
  void aReaderHoldsOneBatchAtATimeAndATransferredBatchStays() throws IOException {
    try (BufferAllocator small = allocator.newChildAllocator("one batch", 0, 9000);
        ArrowReader reader = Arrows.reader(numbers(1, 2, 3).reader(), small)) {
      reader.loadNextBatch();
      var transfer = reader.getVectorSchemaRoot().getVector(0).getTransferPair(allocator);
      transfer.transfer();
      try (var kept = transfer.getTo()) {
        assertThat(Table.of(Arrows.table(reader)).rowCount()).isEqualTo(2000);
        assertThat(kept.getObject(999)).isEqualTo(1L);
      }
      assertThat(reader.bytesRead()).isEqualTo(24_000);
    }
  }

  @Test
  void anAllocatorThatIsFullFailsTheBatchAndClosingClosesTheTable() throws IOException {
    TableReader source = numbers(1).reader();
    AtomicBoolean closed = new AtomicBoolean();
    TableReader watched =
        new TableReader() {
          @Override
          public TableSchema schema() {
            return source.schema();
          }

          @Override
          public List<Column> next() {
            return source.next();
          }

          @Override
          public void close() {
            closed.set(true);
          }
        };
    try (BufferAllocator tiny = allocator.newChildAllocator("tiny", 0, 100);
        ArrowReader reader = Arrows.reader(watched, tiny)) {
      assertThatThrownBy(reader::loadNextBatch).isInstanceOf(OutOfMemoryException.class);
    }
    assertThat(closed).isTrue();
  }
}
