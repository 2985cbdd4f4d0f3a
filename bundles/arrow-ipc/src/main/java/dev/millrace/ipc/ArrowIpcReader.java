package dev.millrace.ipc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.internal.ipc.IpcSchema;
import dev.millrace.internal.ipc.Unpacker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table in Arrow's IPC format, in either the stream or the file variant. It validates every
 * length, offset, dictionary key and string, and holds one batch in memory at a time. It is not
 * thread-safe.
 */
public final class ArrowIpcReader implements TableReader {
  /**
   * Decompresses the buffers of a compressed batch. The caller supplies this, so that the reader
   * needs no compression library.
   */
  @FunctionalInterface
  public interface Codecs {
    /**
     * Returns the decompressed bytes of one buffer.
     *
     * @param zstd true if the buffer is a Zstandard frame, and false if it is an LZ4 frame
     */
    InputStream open(boolean zstd, InputStream packed) throws IOException;
  }

  /** Codecs for input that is not compressed. They throw if a buffer is. */
  public static final Codecs UNCOMPRESSED =
      (zstd, packed) -> {
        throw new MalformedDataException(
            "the Arrow buffers are compressed, and this reader has no codecs");
      };

  static final byte[] FILE_MAGIC = "ARROW1\0\0".getBytes(US_ASCII);

  private final ByteSource bytes;
  private final Codecs codecs;
  private final IpcSchema fields;
  private final TableSchema schema;
  private final Map<Long, Column> dictionaries = new HashMap<>();
  private long position;
  private long messageAt;
  private long end;

  /**
   * Opens a table and reads its schema. The caller closes the source.
   *
   * @param bytes a source whose size is known, such as a file, and not a pipe
   * @throws InputException if the bytes do not begin with an Arrow schema
   */
  public ArrowIpcReader(ByteSource bytes, Codecs codecs) {
    this.bytes = bytes;
    this.codecs = codecs;
    try {
      end = bytes.size();
      if (Arrays.equals(bytes.stream(0).readNBytes(8), FILE_MAGIC)) {
        findStream();
      }
      byte[] first = nextMessage();
      IpcReader reader =
          new IpcReader(
              first == null ? new byte[0] : first, 0, first == null ? 0 : first.length, true);
      fields = reader.readSchema();
      schema = new TableSchema(fields.fields(), reader.readMetadata());
    } catch (IOException | MillraceException e) {
      throw damaged(e);
    }
  }

  /**
   * Reads a schema message, such as Parquet files keep under the key {@code ARROW:schema}.
   *
   * @throws MillraceException if the message is damaged
   */
  public static TableSchema readSchema(byte[] message) {
    IpcReader reader = new IpcReader(message, 0, message.length, true);
    return new TableSchema(reader.readSchema().fields(), reader.readMetadata());
  }

  /** Whether the first eight bytes of an input look like the start of an Arrow file or stream. */
  public static boolean recognises(ByteBuffer head) {
    return head.remaining() >= 8
        && (head.slice(head.position(), 8).equals(ByteBuffer.wrap(FILE_MAGIC))
            || head.getInt(head.position()) == -1);
  }

  /**
   * Finds the stream inside a file. It lies after the magic bytes and their padding, and before the
   * footer.
   */
  private void findStream() throws IOException {
    byte[] tail = bytes.stream(Math.max(0, end - 10)).readNBytes(10);
    if (!Arrays.equals(tail, tail.length - 6, tail.length, FILE_MAGIC, 0, 6)) {
      messageAt = end;
      throw new MalformedDataException("the file is cut off before its footer");
    }
    end -= 10 + Integer.toUnsignedLong(Bytes.getInt(tail, 0));
    position = 8;
    while (position < 64 && position + 8 <= end && Bytes.getLong(read(position, 8), 0) == 0) {
      position += 8;
    }
  }

  private byte[] read(long from, long length) throws IOException {
    if (length < 0 || length > end - from) {
      throw new MalformedDataException("the data is cut off");
    }
    byte[] target = new byte[Limits.check("the size of a batch", length, Limits.MESSAGE_BYTES)];
    bytes.stream(from).readNBytes(target, 0, target.length);
    return target;
  }

  private byte @Nullable [] nextMessage() throws IOException {
    messageAt = position;
    if (position >= end) {
      return null;
    }
    int prefix = Bytes.getInt(read(position, 4), 0) == -1 ? 8 : 4;
    long metadata = Integer.toUnsignedLong(Bytes.getInt(read(position + prefix - 4, 4), 0));
    if (metadata == 0) {
      position = end;
      return null;
    }
    byte[] message =
        read(position, prefix + metadata + IpcReader.bodyBytes(read(position + prefix, metadata)));
    position += message.length;
    return message;
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public @Nullable List<Column> next() {
    try {
      for (byte[] message = nextMessage(); message != null; message = nextMessage()) {
        Column[] columns =
            IpcReader.readMessage(
                message, fields, dictionaries, new Unpacker(codecs::open, Limits.MESSAGE_BYTES));
        if (columns != null) {
          return List.of(columns);
        }
      }
      return null;
    } catch (IOException | MillraceException e) {
      throw damaged(e);
    }
  }

  private InputException damaged(Exception cause) {
    return new InputException(
        bytes.name(),
        messageAt,
        0,
        "cannot be read as Arrow: "
            + (cause instanceof IOException failure
                ? InputException.describe(failure)
                : cause.getMessage()));
  }
}
