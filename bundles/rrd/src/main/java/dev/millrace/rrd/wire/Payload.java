package dev.millrace.rrd.wire;

import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.List;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/**
 * An Arrow stream inside a message, perhaps compressed as one LZ4 block.
 *
 * @param size the stream's size once uncompressed
 */
@SuppressWarnings("ArrayRecordComponent") // a window on the message, and never compared
public record Payload(long compression, long size, byte[] array, int at, int length) {
  static final int NONE = 1;
  static final int LZ4 = 2;

  /** No LZ4 block unfolds to more than this many times its size. */
  private static final int MAX_RATIO = 255;

  private static final LZ4Factory FACTORY = factory();
  private static final LZ4SafeDecompressor DECOMPRESSOR = FACTORY.safeDecompressor();

  /**
   * Asks for the native library by name, because {@code fastestInstance()} never tries it inside
   * Felix.
   */
  private static LZ4Factory factory() {
    try {
      return LZ4Factory.nativeInstance();
    } catch (LinkageError | AssertionError | RuntimeException unavailable) {
      return LZ4Factory.safeInstance();
    }
  }

  public Payload {
    if (compression < 0 || compression > LZ4) {
      throw new MalformedDataException("unknown compression " + compression);
    }
    if (compression == LZ4
        && Limits.check("the uncompressed size", size, Limits.MESSAGE_BYTES) / MAX_RATIO > length) {
      throw new MalformedDataException(
          length + " bytes of LZ4 cannot hold the " + size + " claimed");
    }
  }

  /** Compresses a stream, unless that would make it larger. */
  public static Payload of(byte[] stream) {
    byte[] block = new byte[maxCompressedBytes(stream.length)];
    int length = compress(stream, stream.length, block, 0);
    return length < stream.length
        ? new Payload(LZ4, stream.length, block, 0, length)
        : new Payload(NONE, stream.length, stream, 0, stream.length);
  }

  static int maxCompressedBytes(int length) {
    return FACTORY.fastCompressor().maxCompressedLength(length);
  }

  /** Compresses the start of an array, and returns the length of the block. */
  static int compress(byte[] stream, int length, byte[] target, int at) {
    return FACTORY.fastCompressor().compress(stream, 0, length, target, at, target.length - at);
  }

  /** Reads Rerun's DataframePart. */
  public static Payload readPart(ProtoReader fields) {
    long compression = 0;
    long size = 0;
    int at = 0;
    int length = 0;
    while (fields.next()) {
      switch (fields.field()) {
        case 2 -> {
          at = fields.at();
          length = fields.length();
        }
        case 3 -> compression = fields.number();
        case 4 -> size = fields.number();
        default -> {}
      }
    }
    return new Payload(compression, size, fields.array(), at, length);
  }

  /** As a DataframePart. It must begin at the start of its array. */
  public ProtoWriter toPart() {
    return new ProtoWriter()
        .number(1, 1)
        .bytes(2, array, length)
        .number(3, compression)
        .number(4, size);
  }

  /** Finishes a compressed stream, as a DataframePart. */
  public static List<byte[]> toPart(Lz4Block stream) {
    return new ProtoPieces()
        .add(new ProtoWriter().number(1, 1))
        .add(2, stream.finish())
        .add(new ProtoWriter().number(3, LZ4).number(4, stream.plainBytes()))
        .pieces();
  }

  public boolean isCompressed() {
    return compression == LZ4;
  }

  public int streamBytes() {
    return isCompressed() ? (int) size : length;
  }

  /** Puts the stream at the start of an array that has room for it. */
  public byte[] unpack(byte[] target) {
    if (!isCompressed()) {
      System.arraycopy(array, at, target, 0, length);
      return target;
    }
    try {
      if (DECOMPRESSOR.decompress(array, at, length, target, 0, (int) size) == size) {
        return target;
      }
    } catch (LZ4Exception e) {
      throw new MalformedDataException("the LZ4 data is damaged");
    }
    throw new MalformedDataException("the LZ4 data is shorter than the " + size + " bytes claimed");
  }
}
