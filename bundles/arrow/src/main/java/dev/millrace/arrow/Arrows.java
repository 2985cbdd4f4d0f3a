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
 * Carries tables to and from Arrow Java's vectors. Each buffer is copied once, so the two sides
 * share no memory. Data from vectors is checked as a file's would be, and a {@link
 * dev.millrace.chunk.error.MillraceException} says what is wrong with it.
 *
 * <p>Like all use of vectors, this needs {@code --add-opens=java.base/java.nio=ALL-UNNAMED}, which
 * Millrace's launcher has.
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

  /** A copy of the rows that some vectors hold now, which may be changed or closed afterwards. */
  public static Table table(VectorSchemaRoot vectors) {
    return table(vectors, new DictionaryProvider.MapDictionaryProvider());
  }

  /** Likewise, for vectors that have dictionaries. */
  public static Table table(VectorSchemaRoot vectors, DictionaryProvider dictionaries) {
    VectorsToColumns copier = new VectorsToColumns(vectors, dictionaries);
    return new Table(copier.schema(), List.of(copier.copyBatch()));
  }

  /** A copy of one vector, which has no dictionary. */
  public static Column column(FieldVector vector) {
    return table(VectorSchemaRoot.of(vector)).batches().get(0).get(0);
  }

  /** The batches that a reader has left. The caller closes the reader. */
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
