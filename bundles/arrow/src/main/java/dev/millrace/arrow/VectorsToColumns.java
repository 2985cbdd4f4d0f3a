package dev.millrace.arrow;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.BodyReader;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.internal.ipc.IpcSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;

/**
 * Copies Arrow Java's vectors into columns, with one array for each. The checks run on the copy, so
 * a column stays valid whatever happens to its vector.
 */
final class VectorsToColumns {
  private static final String STALE_SCHEMA =
      "the vector does not have the type that the schema gives it";

  private final VectorSchemaRoot vectors;
  private final DictionaryProvider dictionaries;
  private final IpcSchema fields;
  private final TableSchema schema;

  VectorsToColumns(VectorSchemaRoot vectors, DictionaryProvider dictionaries) {
    this.vectors = vectors;
    this.dictionaries = dictionaries;
    // A vector's field has the type of a dictionary's keys, and a message that of its values.
    var described =
        vectors.getSchema().getFields().stream()
            .map(field -> DictionaryUtility.toMessageFormat(field, dictionaries, new HashSet<>()))
            .toList();
    byte[] message =
        new Schema(described, vectors.getSchema().getCustomMetadata()).serializeAsMessage();
    IpcReader reader = new IpcReader(message, 0, message.length, true);
    fields = reader.readSchema();
    schema = new TableSchema(fields.fields(), reader.readMetadata());
  }

  TableSchema schema() {
    return schema;
  }

  /** Copies the rows that the vectors hold now. */
  List<Column> copyBatch() {
    List<Column> columns = new ArrayList<>();
    for (Field field : schema.fields()) {
      FieldVector vector = vectors.getVector(columns.size());
      try {
        if (vector.getValueCount() != vectors.getRowCount()) {
          throw new MalformedDataException(
              "it has %d values for %d rows"
                  .formatted(vector.getValueCount(), vectors.getRowCount()));
        }
        columns.add(copy(vector, field.type()));
      } catch (MalformedDataException e) {
        throw new MalformedDataException("column '" + field.name() + "': " + e.getMessage());
      }
    }
    return List.copyOf(columns);
  }

  private Column copy(FieldVector vector, DataType type) {
    try (ArrowRecordBatch batch =
        new VectorUnloader(VectorSchemaRoot.of(vector)).getRecordBatch()) {
      byte[] body =
          new byte
              [Limits.check(
                  "the size of a vector", batch.computeBodyLength(), Limits.MESSAGE_BYTES)];
      for (int i = 0; i < batch.getBuffers().size(); i++) {
        int at = (int) batch.getBuffersLayout().get(i).getOffset();
        batch.getBuffers().get(i).getBytes(0, body, at, (int) usedBytes(batch, i));
      }
      CopiedVector copied = new CopiedVector(batch, body);
      Column column = copied.read(type);
      if (copied.nodesRead != batch.getNodes().size()) {
        throw new MalformedDataException(STALE_SCHEMA);
      }
      return column;
    }
  }

  /** Arrow Java works a buffer's size out from counts and offsets, which may overstate it. */
  private static long usedBytes(ArrowRecordBatch batch, int buffer) {
    ArrowBuf bytes = at(batch.getBuffers(), buffer);
    return Math.min(bytes.readableBytes(), bytes.capacity());
  }

  private static <T> T at(List<T> parts, int index) {
    if (index >= parts.size()) {
      throw new MalformedDataException(STALE_SCHEMA);
    }
    return parts.get(index);
  }

  /** Tells the checking reader where each buffer lies in the copy. */
  private final class CopiedVector extends BodyReader {
    private final ArrowRecordBatch batch;
    int nodesRead;

    CopiedVector(ArrowRecordBatch batch, byte[] body) {
      super(body, 0, body.length);
      this.batch = batch;
    }

    @Override
    protected long nodeLength(int node) {
      nodesRead = node + 1;
      return at(batch.getNodes(), node).getLength();
    }

    @Override
    protected long nodeNullCount(int node) {
      return at(batch.getNodes(), node).getNullCount();
    }

    @Override
    protected long bufferOffset(int buffer) {
      return at(batch.getBuffersLayout(), buffer).getOffset();
    }

    @Override
    protected long bufferLength(int buffer) {
      return usedBytes(batch, buffer);
    }

    @Override
    protected long variadicCount(int view) {
      return at(batch.getVariadicBufferCounts(), view);
    }

    @Override
    protected Column dictionary(DataType type) {
      long id = requireNonNull(fields.dictionaryIds().get(type));
      return copy(dictionaries.lookup(id).getVector(), type.element());
    }
  }
}
