package dev.millrace.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.table.Table;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.ipc.ArrowIpcWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.junit.jupiter.api.Test;

/**
 * On random tables, copying buffers gives what Arrow Java's own IPC reader and writer give. Closing
 * each allocator checks that nothing has leaked.
 */
class BridgeMatchesIpcTest {
  private static final int TABLES = Integer.getInteger("tables", 600);

  private interface Property {
    void check(Table table, BufferAllocator allocator) throws IOException;
  }

  private static void forRandomTables(Property property) {
    for (int seed = 0; seed < TABLES; seed++) {
      Table table = RandomTables.of(seed);
      try (BufferAllocator allocator = new RootAllocator()) {
        property.check(table, allocator);
      } catch (IOException | RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed + ", " + table.schema().fields(), e);
      }
    }
  }

  private static ArrowReader throughIpc(Table table, BufferAllocator allocator) throws IOException {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    ArrowIpcWriter.writeStream(table.reader(), stream);
    return new ArrowStreamReader(new ByteArrayInputStream(stream.toByteArray()), allocator);
  }

  private static Table throughIpc(VectorSchemaRoot vectors, DictionaryProvider dictionaries)
      throws IOException {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (ArrowStreamWriter writer =
        new ArrowStreamWriter(vectors, dictionaries, stream) {
          // The inherited method also keeps a copy of each dictionary, which fails for many nested
          // types.
          @Override
          protected void ensureDictionariesWritten(DictionaryProvider provider, Set<Long> ids)
              throws IOException {
            for (long id : new TreeSet<>(ids)) {
              writeDictionaryBatch(provider.lookup(id));
            }
          }
        }) {
      writer.writeBatch();
    }
    return new IpcReader(stream.toByteArray(), 0, stream.size(), true).readTable();
  }

  private static List<?> values(List<Column> batch) {
    return batch.stream().map(column -> Values.list(column, 0, column.length())).toList();
  }

  private static List<?> values(Table table) {
    return table.batches().stream().map(BridgeMatchesIpcTest::values).toList();
  }

  /** The lengths, null counts and bytes of a vector and its children. */
  private static List<Object> contents(VectorSchemaRoot vectors) {
    try (var batch = new org.apache.arrow.vector.VectorUnloader(vectors).getRecordBatch()) {
      List<Object> parts = new ArrayList<>(List.of(batch.getLength(), batch.getNodes().toString()));
      for (var buffer : batch.getBuffers()) {
        byte[] bytes = new byte[(int) Math.min(buffer.readableBytes(), buffer.capacity())];
        buffer.getBytes(0, bytes);
        parts.add(HexFormat.of().formatHex(bytes));
      }
      return parts;
    }
  }

  @Test
  void vectorsHoldWhatArrowJavaReadsFromAStream() {
    forRandomTables(
        (table, allocator) -> {
          try (ArrowReader copied = Arrows.reader(table.reader(), allocator);
              ArrowReader expected = throughIpc(table, allocator)) {
            assertThat(copied.getVectorSchemaRoot().getSchema())
                .isEqualTo(expected.getVectorSchemaRoot().getSchema());
            while (expected.loadNextBatch()) {
              assertThat(copied.loadNextBatch()).isTrue();
              assertThat(contents(copied.getVectorSchemaRoot()))
                  .isEqualTo(contents(expected.getVectorSchemaRoot()));
              for (long id : expected.getDictionaryIds()) {
                assertThat(contents(VectorSchemaRoot.of(copied.lookup(id).getVector())))
                    .isEqualTo(contents(VectorSchemaRoot.of(expected.lookup(id).getVector())));
              }
            }
            assertThat(copied.loadNextBatch()).isFalse();
          }
        });
  }

  @Test
  void columnsHoldWhatArrowJavaReadFromAStream() {
    forRandomTables(
        (table, allocator) -> {
          try (ArrowReader vectors = throughIpc(table, allocator)) {
            assertThat(values(Table.of(Arrows.table(vectors)))).isEqualTo(values(table));
          }
        });
  }

  @Test
  void aTableComesBackUnchanged() {
    forRandomTables(
        (table, allocator) -> {
          Table back;
          try (ArrowReader vectors = Arrows.reader(table.reader(), allocator)) {
            back = Table.of(Arrows.table(vectors));
          }
          // Inside a dictionary, Arrow Java renames the items of lists, whose names the text omits.
          assertThat(back.schema()).hasToString(table.schema().toString());
          if (!table.schema().toString().contains("dictionary")) {
            assertThat(back.schema()).isEqualTo(table.schema());
          }
          assertThat(values(back)).isEqualTo(values(table));
        });
  }

  @Test
  void slicesHoldWhatArrowJavaWritesToAStream() {
    Random random = new Random(1);
    forRandomTables(
        (table, allocator) -> {
          if (table.schema().toString().matches(".*(dense_union|run_end_encoded|list_view).*")) {
            return; // Arrow Java's own slicing fails for these.
          }
          try (ArrowReader reader = throughIpc(table, allocator)) {
            while (reader.loadNextBatch()) {
              VectorSchemaRoot whole = reader.getVectorSchemaRoot();
              int from = random.nextInt(whole.getRowCount() + 1);
              try (VectorSchemaRoot slice =
                  whole.slice(from, random.nextInt(whole.getRowCount() - from + 1))) {
                Table expected = throughIpc(slice, reader);
                Table copied = Arrows.table(slice, reader);
                assertThat(copied.schema()).isEqualTo(expected.schema());
                assertThat(values(copied)).isEqualTo(values(expected));
              }
            }
          }
        });
  }
}
