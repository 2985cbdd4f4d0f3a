package dev.millrace.arrow;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.internal.ipc.IpcReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.jspecify.annotations.Nullable;

/**
 * Carries tables to and from Arrow Java's vectors, copying them batch by batch. Like all use of
 * those, it needs {@code --add-opens=java.base/java.nio=ALL-UNNAMED}, which Millrace's launcher
 * has.
 */
public final class Arrows {
  private Arrows() {}

  /**
   * Any of Millrace's tables, such as a query's result, worked out as it is read. Closing the
   * reader closes the table.
   */
  public static ArrowReader reader(TableReader table, BufferAllocator allocator) {
    return new ArrowStreamReader(new TableBytes(table), allocator);
  }

  /** A copy of the rows that some vectors hold now, which may be changed or closed afterwards. */
  public static Table table(VectorSchemaRoot vectors) {
    return table(vectors, new DictionaryProvider.MapDictionaryProvider());
  }

  /** Likewise, for vectors that have dictionaries. */
  public static Table table(VectorSchemaRoot vectors, DictionaryProvider dictionaries) {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (ArrowStreamWriter writer = new ArrowStreamWriter(vectors, dictionaries, stream)) {
      writer.writeBatch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new IpcReader(stream.toByteArray(), 0, stream.size(), true).readTable();
  }

  /** A copy of one vector, which has no dictionary. */
  public static Column column(FieldVector vector) {
    return table(
            new VectorSchemaRoot(
                List.of(vector.getField()), List.of(vector), vector.getValueCount()))
        .batches()
        .get(0)
        .get(0);
  }

  /** The batches that a reader has left. The caller closes it. */
  public static TableReader table(ArrowReader reader) throws IOException {
    VectorSchemaRoot vectors = reader.getVectorSchemaRoot();
    boolean any = reader.loadNextBatch();
    Table first = table(vectors, reader);
    return new TableReader() {
      private boolean firstOwed = any;

      @Override
      public TableSchema schema() {
        return first.schema();
      }

      @Override
      public @Nullable List<Column> next() {
        try {
          Table batch = firstOwed ? first : reader.loadNextBatch() ? table(vectors, reader) : null;
          firstOwed = false;
          return batch == null ? null : batch.batches().get(0);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }
}
