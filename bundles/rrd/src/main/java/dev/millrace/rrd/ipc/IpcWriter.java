package dev.millrace.rrd.ipc;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.millrace.chunk.arrow.BodyWriter;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.error.Limits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;

/** Writes an Arrow IPC stream of at most one record batch into an array. */
public final class IpcWriter {
  /** Each starts at a multiple of eight bytes. */
  private final List<ByteBuffer> pieces = new ArrayList<>();

  private long nextDictionaryId;

  private IpcWriter(List<Field> fields, Map<String, String> metadata) {
    FlatBufferBuilder out = new FlatBufferBuilder(2048);
    message(out, MessageHeader.Schema, new SchemaWriter(out).write(fields, metadata), 0);
  }

  /** A stream of a schema alone. */
  public static byte[] write(List<Field> fields) {
    return new IpcWriter(fields, Map.of()).finish();
  }

  /** The columns match the fields, and have one length. */
  public static byte[] write(
      List<Field> fields, Map<String, String> metadata, List<Column> columns) {
    IpcWriter writer = new IpcWriter(fields, metadata);
    writer.batch(columns, false);
    return writer.finish();
  }

  private void batch(List<Column> columns, boolean isDictionary) {
    Body body = new Body();
    columns.forEach(body::write);
    FlatBufferBuilder out = new FlatBufferBuilder(1024);
    int header = body.describe(out, columns.get(0).length());
    if (isDictionary) {
      header = DictionaryBatch.createDictionaryBatch(out, nextDictionaryId++, header, false);
    }
    message(
        out,
        isDictionary ? MessageHeader.DictionaryBatch : MessageHeader.RecordBatch,
        header,
        body.bytes);
    pieces.addAll(body.buffers);
  }

  private void message(FlatBufferBuilder out, byte type, int header, long bodyBytes) {
    out.finish(Message.createMessage(out, MetadataVersion.V5, type, header, bodyBytes, 0));
    prefix((int) padded(out.dataBuffer().remaining()));
    pieces.add(out.dataBuffer());
  }

  private void prefix(int metadataBytes) {
    pieces.add(
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(-1)
            .putInt(metadataBytes)
            .flip());
  }

  private byte[] finish() {
    prefix(0);
    long size = 0;
    for (ByteBuffer piece : pieces) {
      size += padded(piece.remaining());
    }
    byte[] stream = new byte[Limits.check("the size of a message", size, Limits.MESSAGE_BYTES)];
    int at = 0;
    for (ByteBuffer piece : pieces) {
      piece.get(piece.position(), stream, at, piece.remaining());
      at += (int) padded(piece.remaining());
    }
    return stream;
  }

  private static long padded(int bytes) {
    return (bytes + 7L) & -8;
  }

  private final class Body extends BodyWriter {
    private final List<int[]> nodes = new ArrayList<>();
    private final List<ByteBuffer> buffers = new ArrayList<>();
    private long[] variadicCounts = {};
    private long bytes;

    @Override
    protected void node(int length, int nullCount) {
      nodes.add(new int[] {length, nullCount});
    }

    @Override
    protected void buffer(ByteBuffer buffer) {
      buffers.add(buffer);
      bytes += padded(buffer.remaining());
    }

    @Override
    protected void variadicCount(int count) {
      variadicCounts = Arrays.copyOf(variadicCounts, variadicCounts.length + 1);
      variadicCounts[variadicCounts.length - 1] = count;
    }

    @Override
    protected void dictionary(Column values) {
      batch(List.of(values), true);
    }

    /** FlatBuffers are built back to front. */
    int describe(FlatBufferBuilder out, int rows) {
      RecordBatch.startNodesVector(out, nodes.size());
      for (int i = nodes.size() - 1; i >= 0; i--) {
        FieldNode.createFieldNode(out, nodes.get(i)[0], nodes.get(i)[1]);
      }
      int nodesVector = out.endVector();
      RecordBatch.startBuffersVector(out, buffers.size());
      long offset = bytes;
      for (int i = buffers.size() - 1; i >= 0; i--) {
        offset -= padded(buffers.get(i).remaining());
        Buffer.createBuffer(out, offset, buffers.get(i).remaining());
      }
      int buffersVector = out.endVector();
      int counts =
          variadicCounts.length == 0
              ? 0
              : RecordBatch.createVariadicBufferCountsVector(out, variadicCounts);
      return RecordBatch.createRecordBatch(out, rows, nodesVector, buffersVector, 0, counts);
    }
  }
}
