package dev.millrace.bag.bytes;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** The ways in which containers compress their chunks. */
public enum Packing {
  NONE,
  LZ4,
  ZSTD,
  BZ2;

  private static final int LZ4_INDEPENDENT_BLOCKS = 0x20;
  private static final int TRUSTED_BYTES = 16 << 20;

  /**
   * Finds a compression by the name that MCAP or ROS gives it.
   *
   * @throws MalformedDataException if it is unknown
   */
  public static Packing named(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "", "none" -> NONE;
      case "lz4" -> LZ4;
      case "zstd" -> ZSTD;
      case "bz2" -> BZ2;
      default -> throw new MalformedDataException("the compression '" + name + "' is unknown");
    };
  }

  /** Returns a stream that decompresses as it is read. */
  public InputStream open(InputStream packed) throws IOException {
    return switch (this) {
      case NONE -> packed;
      case LZ4 -> new FramedLZ4CompressorInputStream(packed, true);
      case ZSTD -> new ZstdInputStreamNoFinalizer(packed, RecyclingBufferPool.INSTANCE);
      case BZ2 -> new BZip2CompressorInputStream(packed, true);
    };
  }

  /**
   * Unpacks a whole chunk.
   *
   * @param size what it must unpack to; -1 if that is not known
   * @throws MillraceException if it is damaged, or over the limit for a message
   */
  public byte[] unpack(byte[] packed, long size) {
    int most =
        size == -1
            ? Limits.MESSAGE_BYTES
            : Limits.check("the unpacked size of a chunk", size, Limits.MESSAGE_BYTES);
    byte[] plain = packed;
    if (this != NONE) {
      // lz4-java is several times as fast, but cannot follow blocks that refer to earlier ones.
      boolean independent =
          this == LZ4 && packed.length > 4 && (packed[4] & LZ4_INDEPENDENT_BLOCKS) != 0;
      try (InputStream in =
          independent
              ? new LZ4FrameInputStream(new ByteArrayInputStream(packed))
              : open(new ByteArrayInputStream(packed))) {
        if (most <= TRUSTED_BYTES) {
          plain = new byte[most];
          ByteReader.require(
              in.readNBytes(plain, 0, most) == most,
              "a chunk unpacks to less than its stated size");
        } else {
          plain = in.readNBytes(most);
        }
        ByteReader.require(in.read() < 0, "a chunk unpacks to more than its stated size");
      } catch (MillraceException e) {
        throw e;
      } catch (IOException | RuntimeException e) {
        throw new MalformedDataException("a chunk cannot be unpacked: " + e.getMessage());
      }
    }
    ByteReader.require(size == -1 || plain.length == size, "a chunk does not have its stated size");
    return plain;
  }

  /** Decompresses a chunk whose end is missing, and returns the bytes that could be recovered. */
  public byte[] salvage(byte[] packed) {
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    try (InputStream in = open(new ByteArrayInputStream(packed))) {
      // What a failing read has unpacked is lost, so the reads are single bytes.
      for (int next = in.read();
          next >= 0 && plain.size() < Limits.MESSAGE_BYTES;
          next = in.read()) {
        plain.write(next);
      }
      return plain.toByteArray();
    } catch (IOException | RuntimeException cutOff) {
      return plain.toByteArray();
    }
  }
}
