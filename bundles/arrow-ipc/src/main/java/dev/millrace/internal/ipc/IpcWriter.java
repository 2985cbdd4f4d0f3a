package dev.millrace.internal.ipc;

import dev.millrace.chunk.arrow.BodyWriter;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.chunk.error.Limits;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes an Arrow IPC stream of at most one record batch. It only refers to the columns' buffers
 * until {@link #copyTo}, so the data is copied once.
 */
public final class IpcWriter {
  /** The length of the marker that ends a stream. */
  public static final int END_BYTES = 8;

  private static final ByteBuffer END = ByteBuffer.wrap(prefixed(0));

  /** Each starts at a multiple of eight bytes. */
  private final List<ByteBuffer> pieces = new ArrayList<>(24);

  private final @Nullable Map<Long, Column> written;
  private long size;
  private long nextDictionaryId;

  /**
   * Takes a schema message from {@link SchemaTemplate}, and columns of equal length that match its
   * fields. Without columns, the stream has no batch.
   */
  public IpcWriter(byte[] schema, List<Column> columns) {
    this(schema, columns, null);
  }

  /**
   * For a batch of a longer stream. The map has the dictionaries that were written last, by id, and
   * those are not written again.
   */
  public IpcWriter(byte[] schema, List<Column> columns, @Nullable Map<Long, Column> written) {
    this.written = written;
    add(ByteBuffer.wrap(schema));
    if (!columns.isEmpty()) {
      batch(columns, false);
    }
    add(END);
  }

  /** A whole stream, of a schema that is used once. */
  public static byte[] write(
      List<Field> fields, Map<String, String> metadata, List<Column> columns) {
    return new IpcWriter(SchemaTemplate.of(fields, metadata), columns).toBytes();
  }

  public byte[] toBytes() {
    byte[] stream = new byte[size()];
    copyTo(stream, 0);
    return stream;
  }

  /** An array for a message's metadata of this size, which begins at byte 8. */
  static byte[] prefixed(int metadataBytes) {
    byte[] message = new byte[8 + (int) padded(metadataBytes)];
    Bytes.putInt(message, 0, -1);
    Bytes.putInt(message, 4, message.length - 8);
    return message;
  }

  private void add(ByteBuffer piece) {
    pieces.add(piece);
    size += padded(piece.remaining());
  }

  private void batch(List<Column> columns, boolean isDictionary) {
    Body body = new Body();
    columns.forEach(body::write);
    if (isDictionary
        && written != null
        && columns.get(0).equals(written.put(nextDictionaryId, columns.get(0)))) {
      nextDictionaryId++;
      return;
    }
    add(
        ByteBuffer.wrap(
            body.header.toMessage(
                columns.get(0).length(), isDictionary ? nextDictionaryId++ : -1)));
    body.buffers.forEach(this::add);
  }

  /** Fails with a {@link LimitExceededException} if no message can hold it. */
  public int size() {
    return Limits.check("the size of a message", size, Limits.MESSAGE_BYTES);
  }

  public void copyTo(byte[] target, int from) {
    int at = from;
    for (ByteBuffer piece : pieces) {
      int length = piece.remaining();
      if (length > 0) {
        int end = at + (int) padded(length);
        Bytes.putLong(target, end - 8, 0);
        piece.get(piece.position(), target, at, length);
        at = end;
      }
    }
  }

  static long padded(int bytes) {
    return (bytes + 7L) & -8;
  }

  private final class Body extends BodyWriter {
    final BatchHeader header = new BatchHeader();
    final List<ByteBuffer> buffers = new ArrayList<>(16);

    @Override
    protected void node(int length, int nullCount) {
      header.addNode(length, nullCount);
    }

    @Override
    protected void buffer(ByteBuffer buffer) {
      buffers.add(buffer);
      header.addBuffer(buffer.remaining());
    }

    @Override
    protected void variadicCount(int count) {
      header.addVariadicCount(count);
    }

    @Override
    protected void dictionary(Column values) {
      batch(List.of(values), true);
    }
  }
}
