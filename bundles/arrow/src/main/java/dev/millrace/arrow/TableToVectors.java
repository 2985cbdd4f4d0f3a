package dev.millrace.arrow;

import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.arrow.BodyWriter;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.ipc.ArrowIpcWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Copies each batch of a table into Arrow Java's vectors. The schema alone goes through the IPC
 * format, once, so that no code has to translate each Arrow type a second time.
 */
final class TableToVectors extends ArrowReader {
  private final TableReader table;

  /** The values that each dictionary vector holds, by id. Most batches repeat them. */
  private final Map<Long, Column> loadedDictionaries = new HashMap<>();

  /** The schema numbers dictionaries depth first, each after those inside it. */
  private long nextDictionaryId;

  private long copiedBytes;

  TableToVectors(TableReader table, BufferAllocator allocator) {
    super(allocator);
    this.table = table;
  }

  @Override
  protected Schema readSchema() {
    return Schema.deserializeMessage(ByteBuffer.wrap(ArrowIpcWriter.schemaMessage(table.schema())));
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    // Freeing the last batch first lets the next one reuse its memory.
    getVectorSchemaRoot().clear();
    List<Column> columns = table.next();
    if (columns == null) {
      return false;
    }
    nextDictionaryId = 0;
    Buffers batch = new Buffers();
    columns.forEach(batch::write);
    loadRecordBatch(batch.copy(columns.isEmpty() ? 0 : columns.get(0).length()));
    return true;
  }

  @Override
  public long bytesRead() {
    return copiedBytes;
  }

  @Override
  protected void closeReadSource() {
    table.close();
  }

  /** Collects the buffers of a batch, or of a dictionary's values. */
  private final class Buffers extends BodyWriter {
    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<ByteBuffer> buffers = new ArrayList<>();
    private final List<Long> variadicCounts = new ArrayList<>();

    @Override
    protected void node(int length, int nullCount) {
      nodes.add(new ArrowFieldNode(length, nullCount));
    }

    @Override
    protected void buffer(ByteBuffer bytes) {
      buffers.add(bytes);
    }

    @Override
    protected void variadicCount(int count) {
      variadicCounts.add((long) count);
    }

    @Override
    protected void dictionary(Column values) {
      Buffers batch = new Buffers();
      batch.write(values);
      long id = nextDictionaryId++;
      if (!values.equals(loadedDictionaries.get(id))) {
        loadDictionary(new ArrowDictionaryBatch(id, batch.copy(values.length()), false));
        loadedDictionaries.put(id, values);
      }
    }

    /** Copies the buffers into one allocation, which the batch owns. */
    ArrowRecordBatch copy(int rows) {
      long total = buffers.stream().mapToLong(Buffers::alignedSize).sum();
      try (ArrowBuf body = allocator.buffer(total)) {
        List<ArrowBuf> slices = new ArrayList<>();
        long at = 0;
        for (ByteBuffer buffer : buffers) {
          slices.add(body.slice(at, buffer.remaining()));
          // ArrowBuf.setBytes would copy a read-only buffer eight bytes at a time.
          body.nioBuffer(at, buffer.remaining()).put(buffer.duplicate());
          at += alignedSize(buffer);
        }
        copiedBytes += total;
        return new ArrowRecordBatch(
            rows, nodes, slices, NoCompressionCodec.DEFAULT_BODY_COMPRESSION, variadicCounts, true);
      }
    }

    private static long alignedSize(ByteBuffer buffer) {
      return (buffer.remaining() + 7L) & -8;
    }
  }
}
