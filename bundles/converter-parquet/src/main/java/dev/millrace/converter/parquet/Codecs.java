package dev.millrace.converter.parquet;

import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import io.airlift.compress.Decompressor;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Parquet's compression in plain Java. The library's own goes through Hadoop. */
final class Codecs implements CompressionCodecFactory {
  /** Neither LZ4 nor Snappy can compress by more than this. */
  private static final int MAX_RATIO = 255;

  /** Zstandard can describe 128 KiB of one repeated byte in four bytes. */
  private static final int MAX_ZSTD_RATIO = 1 << 15;

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName name) {
    SnappyCompressor snappy = new SnappyCompressor();
    return new BytesInputCompressor() {
      @Override
      public BytesInput compress(BytesInput input) throws IOException {
        byte[] plain = bytesOf(input);
        byte[] packed = new byte[snappy.maxCompressedLength(plain.length)];
        return BytesInput.from(
            packed, 0, snappy.compress(plain, 0, plain.length, packed, 0, packed.length));
      }

      @Override
      public CompressionCodecName getCodecName() {
        return CompressionCodecName.SNAPPY;
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
    Decompressor block =
        switch (name) {
          case SNAPPY -> new SnappyDecompressor();
          case ZSTD -> new ZstdDecompressor();
          case LZ4_RAW, LZ4 -> new Lz4Decompressor();
          case UNCOMPRESSED, GZIP -> null;
          default ->
              throw new MalformedDataException(
                  "it is compressed with "
                      + name
                      + "; Snappy, Zstandard, gzip and LZ4 can be read");
        };
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput input, int size) throws IOException {
        Limits.check("the size of a page", size, Limits.MESSAGE_BYTES);
        if (block == null) {
          return name == CompressionCodecName.GZIP
              ? BytesInput.from(new GZIPInputStream(input.toInputStream()).readNBytes(size))
              : input;
        }
        byte[] packed = input.toInputStream().readAllBytes();
        if (size / (name == CompressionCodecName.ZSTD ? MAX_ZSTD_RATIO : MAX_RATIO)
            > packed.length) {
          throw new MalformedDataException(
              "a page of " + packed.length + " bytes cannot unpack to the " + size + " claimed");
        }
        byte[] plain = new byte[size];
        if (name == CompressionCodecName.LZ4 && unpackFrames(block, packed, plain)) {
          return BytesInput.from(plain);
        }
        return BytesInput.from(
            plain, 0, size == 0 ? 0 : block.decompress(packed, 0, packed.length, plain, 0, size));
      }

      @Override
      public void decompress(ByteBuffer input, int packedSize, ByteBuffer output, int size)
          throws IOException {
        output.put(
            decompress(BytesInput.from(input.slice(input.position(), packedSize)), size)
                .toInputStream()
                .readAllBytes());
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public void release() {}

  private static byte[] bytesOf(BytesInput input) throws IOException {
    byte[] all = new byte[Math.toIntExact(input.size())];
    input.toInputStream().readNBytes(all, 0, all.length);
    return all;
  }

  /**
   * Hadoop puts the sizes of each LZ4 block before it, unpacked and then packed. False if a page is
   * not of that form, since early versions of Arrow wrote bare blocks under the same name.
   */
  private static boolean unpackFrames(Decompressor block, byte[] packed, byte[] plain) {
    ByteBuffer frames = ByteBuffer.wrap(packed);
    int filled = 0;
    try {
      while (frames.hasRemaining()) {
        for (long end = filled + Integer.toUnsignedLong(frames.getInt()); filled < end; ) {
          int size = frames.getInt();
          if (end > plain.length || size <= 0 || size > frames.remaining()) {
            return false;
          }
          filled +=
              block.decompress(packed, frames.position(), size, plain, filled, (int) end - filled);
          frames.position(frames.position() + size);
        }
      }
      return filled == plain.length;
    } catch (BufferUnderflowException | MalformedInputException noFrames) {
      return false;
    }
  }
}
