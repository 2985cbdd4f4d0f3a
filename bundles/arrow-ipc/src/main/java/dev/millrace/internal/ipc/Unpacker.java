package dev.millrace.internal.ipc;

import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Decompresses a record batch. Each compressed buffer begins with its uncompressed length, or with
 * -1 if the bytes that follow are not compressed.
 */
public final class Unpacker {
  /**
   * Decompresses one buffer, which is a Zstandard frame if {@code zstd} is true, and otherwise an
   * LZ4 frame.
   */
  @FunctionalInterface
  public interface Codecs {
    InputStream open(boolean zstd, InputStream packed) throws IOException;
  }

  private final Codecs codecs;
  private final int maxBytes;

  /** A batch that unpacks to more than {@code maxBytes} is refused before it takes more memory. */
  public Unpacker(Codecs codecs, int maxBytes) {
    this.codecs = codecs;
    this.maxBytes = maxBytes;
  }

  /** Returns the new body, and changes the batch's metadata in place to describe it. */
  byte[] unpack(Flat flat, int batch, int bodyAt, int bodyEnd) throws IOException {
    byte[] message = flat.bytes();
    boolean zstd = flat.number(flat.reference(batch, 3), 0, 1, 0) == 1;
    int buffers = flat.reference(batch, 2);
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (int i = 0; i < flat.length(buffers, 16); i++) {
      int entry = buffers + 4 + 16 * i;
      long offset = Bytes.getLong(message, entry);
      long length = Bytes.getLong(message, entry + 8);
      int start = body.size();
      if (length != 0) {
        if (offset < 0 || length < 8 || length > bodyEnd - bodyAt - offset) {
          throw new MalformedDataException("a compressed buffer lies outside its batch");
        }
        long size = Bytes.getLong(message, bodyAt + (int) offset);
        int plainBytes =
            Limits.check("the unpacked size of a buffer", size == -1 ? length - 8 : size, maxBytes);
        Limits.check("the unpacked size of a batch", (long) start + plainBytes, maxBytes);
        InputStream packed =
            new ByteArrayInputStream(message, bodyAt + (int) offset + 8, (int) length - 8);
        try (InputStream plain = size == -1 || size == 0 ? packed : codecs.open(zstd, packed)) {
          body.writeBytes(plain.readNBytes(plainBytes));
        }
      }
      Bytes.putLong(message, entry, start);
      Bytes.putLong(message, entry + 8, (long) body.size() - start);
    }
    return body.toByteArray();
  }
}
