package dev.millrace.rrd.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.api.store.InputException;
import dev.millrace.chunk.arrow.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import net.jpountz.xxhash.StreamingXXHash32;
import net.jpountz.xxhash.XXHashFactory;
import org.jspecify.annotations.Nullable;

/**
 * The layout of an .rrd stream. Numbers are little-endian.
 *
 * <pre>
 * stream:   header | messages | end message | trailer
 * header:   "RRF2" | major, minor, patch, pre-release | compression | serializer = 2 | 0, 0
 * message:  kind: u64 | length: u64 | protobuf
 * trailer:  offset of the end message's protobuf: u64 | its length: u64 | its xxHash32 | "RRF2FOOT" | 1: u32
 * </pre>
 */
public final class Framing {
  public static final int HEADER_BYTES = 12;
  public static final int PREFIX_BYTES = 16;
  public static final int TRAILER_BYTES = 32;

  public static final int END = 0;
  public static final int STORE_INFO = 1;
  public static final int CHUNK = 2;
  public static final int ACTIVATION = 3;

  private static final int HASH_SEED = 7850921;
  private static final int MAGIC = Bytes.getInt("RRF2".getBytes(US_ASCII), 0);
  private static final long FOOTER_MAGIC = Bytes.getLong("RRF2FOOT".getBytes(US_ASCII), 0);

  /** Where the footer is in its stream, and its checksum. */
  public record Trailer(long offset, long length, int checksum) {
    /** Null if these 32 bytes are no trailer. */
    public static @Nullable Trailer read(byte[] bytes, int at) {
      return Bytes.getLong(bytes, at + 20) != FOOTER_MAGIC
          ? null
          : new Trailer(
              Bytes.getLong(bytes, at), Bytes.getLong(bytes, at + 8), Bytes.getInt(bytes, at + 16));
    }

    /** The trailer that belongs to a footer at this offset. */
    public static Trailer of(long offset, byte[] footer, int at, int length) {
      return new Trailer(
          offset,
          length,
          XXHashFactory.safeInstance().hash32().hash(footer, at, length, HASH_SEED));
    }

    /** Likewise, for a footer in pieces. */
    public static Trailer of(long offset, List<byte[]> footer) {
      try (StreamingXXHash32 hash = XXHashFactory.safeInstance().newStreamingHash32(HASH_SEED)) {
        footer.forEach(piece -> hash.update(piece, 0, piece.length));
        return new Trailer(offset, ProtoPieces.size(footer), hash.getValue());
      }
    }

    public byte[] toBytes() {
      return buffer(TRAILER_BYTES)
          .putLong(offset)
          .putLong(length)
          .putInt(checksum)
          .putLong(FOOTER_MAGIC)
          .putInt(1)
          .array();
    }
  }

  private Framing() {}

  /** The header of a stream that Millrace itself has logged. */
  public static byte[] header() {
    return header(StreamHeader.WRITTEN);
  }

  public static byte[] header(StreamHeader version) {
    return buffer(HEADER_BYTES)
        .putInt(MAGIC)
        .putInt(version.bits())
        .put((byte) 1)
        .put((byte) 2)
        .array();
  }

  public static byte[] prefix(int kind, int length) {
    return buffer(PREFIX_BYTES).putLong(kind).putLong(length).array();
  }

  /** The error for a message that was framed well and could not be decoded. */
  public static InputException damaged(
      String input, long offset, long length, @Nullable String cause) {
    return new InputException(input, offset, PREFIX_BYTES + length, "damaged message: " + cause);
  }

  static boolean hasMagic(byte[] bytes, int at) {
    return Bytes.getInt(bytes, at) == MAGIC;
  }

  private static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
