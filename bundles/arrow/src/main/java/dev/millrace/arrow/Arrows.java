package dev.millrace.arrow;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Converts between Millrace's tables and Arrow Java's vectors. Each buffer is copied once, so the
 * two sides share no memory. Data from vectors is validated like data from a file, and invalid data
 * throws a {@link dev.millrace.chunk.error.MillraceException}.
 *
 * <p>Like any use of Arrow Java's vectors, this needs the JVM flag {@code
 * --add-opens=java.base/java.nio=ALL-UNNAMED}. Millrace's launcher sets it.
 */
public final class Arrows {
  private Arrows() {}

  /**
   * Reads any of Millrace's tables, such as a query's result, one batch at a time. Closing the
   * reader closes the table. The reader throws an unchecked exception for the few types that Arrow
   * Java cannot hold, such as decimals of 32 or 64 bits.
   */
  public static ArrowReader reader(TableReader table, BufferAllocator allocator) {
    return new TableToVectors(table, allocator);
  }

  /**
   * Copies the rows that the vectors hold now into a table of one batch. The vectors may be changed
   * or closed afterwards.
   */
  public static Table table(VectorSchemaRoot vectors) {
    return table(vectors, new DictionaryProvider.MapDictionaryProvider());
  }

  /** Like {@link #table(VectorSchemaRoot)}, for vectors that are dictionary-encoded. */
  public static Table table(VectorSchemaRoot vectors, DictionaryProvider dictionaries) {
    VectorsToColumns copier = new VectorsToColumns(vectors, dictionaries);
    return new Table(copier.schema(), List.of(copier.copyBatch()));
  }

  /** Copies one vector into a column. The vector must not be dictionary-encoded. */
  public static Column column(FieldVector vector) {
    return table(VectorSchemaRoot.of(vector)).batches().get(0).get(0);
  }

  /**
   * Reads the remaining batches of an Arrow Java reader as a table, and copies each batch when it
   * is asked for. The caller closes the Arrow reader.
   */
  public static TableReader table(ArrowReader reader) throws IOException {
    VectorsToColumns copier = new VectorsToColumns(reader.getVectorSchemaRoot(), reader);
    return new TableReader() {
      @Override
      public TableSchema schema() {
        return copier.schema();
      }

      @Override
      public @Nullable List<Column> next() {
        try {
          return reader.loadNextBatch() ? copier.copyBatch() : null;
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }
}
