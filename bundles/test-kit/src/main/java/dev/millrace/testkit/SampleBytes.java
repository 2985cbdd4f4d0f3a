package dev.millrace.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.table.DataframeConverter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;

/** A file in memory, which remembers whether it was closed. */
final class SampleBytes implements ByteSource {
  private final byte[] bytes;
  private final int maxBytesPerRead;
  private volatile boolean closed;

  SampleBytes(byte[] bytes) {
    this(bytes, Integer.MAX_VALUE);
  }

  SampleBytes(byte[] bytes, int maxBytesPerRead) {
    this.bytes = bytes;
    this.maxBytesPerRead = maxBytesPerRead;
  }

  @Override
  public String name() {
    return "sample";
  }

  @Override
  public long size() {
    return bytes.length;
  }

  @Override
  public int read(long position, byte[] target, int at, int length) throws IOException {
    if (position < 0) {
      throw new IOException("the position " + position + " is negative");
    }
    if (position >= bytes.length) {
      return -1;
    }
    int count = Math.min(Math.min(length, maxBytesPerRead), bytes.length - (int) position);
    System.arraycopy(bytes, (int) position, target, at, count);
    return count;
  }

  @Override
  public void close() {
    closed = true;
  }

  boolean isClosed() {
    return closed;
  }

  /** What a plug-in is shown of a file, to recognise it by. */
  static ByteBuffer head(byte[] file) {
    return ByteBuffer.wrap(file, 0, Math.min(file.length, DataframeConverter.HEAD_BYTES))
        .asReadOnlyBuffer();
  }

  static void assertLeavesOthersAlone(
      String plugin, Predicate<ByteBuffer> recognises, byte[] sample) {
    byte[] noise = new byte[DataframeConverter.HEAD_BYTES];
    new Random(1).nextBytes(noise);
    Map<String, byte[]> others =
        Map.of(
            "an empty file",
            new byte[0],
            "random bytes",
            noise,
            "a Rerun recording",
            Arrays.copyOf("RRF2".getBytes(ISO_8859_1), 64));
    others.forEach(
        (kind, bytes) ->
            assertFalse(recognises.test(head(bytes)), "the " + plugin + " claims " + kind));
    for (int length = 1; length < Math.min(sample.length, 64); length++) {
      try {
        boolean unused = recognises.test(head(Arrays.copyOf(sample, length)));
      } catch (RuntimeException e) {
        throw new AssertionError("recognises() throws on a file of " + length + " bytes", e);
      }
    }
  }
}
