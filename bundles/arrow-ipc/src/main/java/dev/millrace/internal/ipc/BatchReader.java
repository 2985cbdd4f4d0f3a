package dev.millrace.internal.ipc;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.arrow.BodyReader;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.Map;

/** Finds a record batch's buffers through its FlatBuffer. */
final class BatchReader extends BodyReader {
  private final Flat flat;
  private final int table;
  private final byte[] metadata;
  private final int nodesAt;
  private final int nodeCount;
  private final int buffersAt;
  private final int bufferCount;
  private final IpcSchema schema;
  private final Map<Long, Column> dictionaries;

  BatchReader(
      Flat flat,
      int table,
      byte[] body,
      int at,
      int bytes,
      IpcSchema schema,
      Map<Long, Column> dictionaries) {
    super(body, at, bytes);
    this.flat = flat;
    this.table = table;
    this.metadata = flat.bytes();
    this.schema = schema;
    this.dictionaries = dictionaries;
    int nodes = flat.reference(table, 1);
    nodeCount = flat.length(nodes, 16);
    nodesAt = nodes + 4;
    int buffers = flat.reference(table, 2);
    bufferCount = flat.length(buffers, 16);
    buffersAt = buffers + 4;
  }

  private static int within(int index, int count) {
    if (index >= count) {
      throw new MalformedDataException("the record batch has fewer buffers than its schema needs");
    }
    return index;
  }

  @Override
  protected long nodeLength(int node) {
    return Bytes.getLong(metadata, nodesAt + 16 * within(node, nodeCount));
  }

  @Override
  protected long nodeNullCount(int node) {
    return Bytes.getLong(metadata, nodesAt + 16 * within(node, nodeCount) + 8);
  }

  @Override
  protected long bufferOffset(int buffer) {
    return Bytes.getLong(metadata, buffersAt + 16 * within(buffer, bufferCount));
  }

  @Override
  protected long bufferLength(int buffer) {
    return Bytes.getLong(metadata, buffersAt + 16 * within(buffer, bufferCount) + 8);
  }

  @Override
  protected long variadicCount(int view) {
    int counts = flat.reference(table, 4);
    return Bytes.getLong(metadata, counts + 4 + 8 * within(view, flat.length(counts, 8)));
  }

  @Override
  protected Column dictionary(DataType type) {
    Column values = dictionaries.get(requireNonNull(schema.dictionaryIds().get(type)));
    if (values == null) {
      // Writers may leave out the dictionary of a column that has only nulls.
      return new ColumnBuilder(type.element()).build();
    }
    if (!values.type().equals(type.element())) {
      throw new MalformedDataException("two fields of different types share an Arrow dictionary");
    }
    return values;
  }
}
