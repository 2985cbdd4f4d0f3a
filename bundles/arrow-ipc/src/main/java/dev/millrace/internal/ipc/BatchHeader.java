package dev.millrace.internal.ipc;

import dev.millrace.chunk.arrow.Bytes;
import java.util.Arrays;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;

/**
 * The metadata of a record batch or a dictionary batch. Its FlatBuffer always has one shape, and is
 * laid out here directly: the library's builder cost more than copying a chunk's values, and
 * seconds of compiling.
 *
 * <pre>
 * root offset | Message's vtable and table | DictionaryBatch's, if any | RecordBatch's | its three vectors
 * </pre>
 */
public final class BatchHeader {
  /** A vtable is its size, its table's size, and where each field is in the table. */
  private static final short[] MESSAGE_VTABLE = {12, 20, 4, 6, 16, 8};

  private static final short[] DICTIONARY_VTABLE = {8, 16, 8, 4};
  private static final short[] BATCH_VTABLE = {14, 24, 8, 4, 16, 0, 20};

  private final Longs nodes = new Longs();
  private final Longs buffers = new Longs();
  private final Longs variadicCounts = new Longs();
  private long bodyBytes;

  private static final class Longs {
    long[] values = {};
    int size;

    void add(long value) {
      values = size < values.length ? values : Arrays.copyOf(values, 2 * size + 24);
      values[size++] = value;
    }
  }

  public void addNode(int length, int nullCount) {
    nodes.add(length);
    nodes.add(nullCount);
  }

  public void addBuffer(int length) {
    buffers.add(bodyBytes);
    buffers.add(length);
    bodyBytes += IpcWriter.padded(length);
  }

  void addVariadicCount(int count) {
    variadicCounts.add(count);
  }

  /**
   * Returns the metadata as a message, with its length prefix. For a record batch, give a negative
   * dictionary id.
   */
  public byte[] toMessage(int rows, long dictionaryId) {
    int message = 24;
    int dictionary = message + 32;
    int batch = message + (dictionaryId < 0 ? 40 : 72);
    byte[] out =
        IpcWriter.prefixed(batch + 16 + 8 * (3 + nodes.size + buffers.size + variadicCounts.size));
    point(out, 8, message);
    table(out, message, 12, MESSAGE_VTABLE);
    out[message + 4] = (byte) MetadataVersion.V5;
    out[message + 6] = dictionaryId < 0 ? MessageHeader.RecordBatch : MessageHeader.DictionaryBatch;
    Bytes.putLong(out, message + 8, bodyBytes);
    point(out, message + 16, dictionaryId < 0 ? batch : dictionary);
    if (dictionaryId >= 0) {
      table(out, dictionary, 8, DICTIONARY_VTABLE);
      point(out, dictionary + 4, batch);
      Bytes.putLong(out, dictionary + 8, dictionaryId);
    }
    table(out, batch, 16, BATCH_VTABLE);
    Bytes.putLong(out, batch + 8, rows);
    int next = vector(out, batch + 4, batch + 24, nodes, 2);
    next = vector(out, batch + 16, next, buffers, 2);
    vector(out, batch + 20, next, variadicCounts, 1);
    return out;
  }

  private static void point(byte[] out, int from, int to) {
    Bytes.putInt(out, from, to - from);
  }

  private static void table(byte[] out, int at, int back, short[] vtable) {
    Bytes.putInt(out, at, back);
    for (int i = 0; i < vtable.length; i++) {
      out[at - back + 2 * i] = (byte) vtable[i];
    }
  }

  /**
   * Writes a vector, and returns where it ends. The vector's length goes in the second half of the
   * first eight bytes, so that the values are aligned.
   */
  private static int vector(byte[] out, int field, int at, Longs longs, int perItem) {
    point(out, field, at + 4);
    Bytes.putInt(out, at + 4, longs.size / perItem);
    for (int i = 0; i < longs.size; i++) {
      Bytes.putLong(out, at + 8 + 8 * i, longs.values[i]);
    }
    return at + 8 + 8 * longs.size;
  }
}
