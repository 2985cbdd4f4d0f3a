package dev.millrace.spark.read;

import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns many small reads of a remote file into few requests. Not thread-safe.
 *
 * <p>A query reads chunks in order of time, which is seldom exactly their order in the file: it
 * steps back and forth among neighbours, or advances through several entities at once. Hadoop's
 * streams keep one buffer and discard it at every step back, so they would fetch the same bytes
 * many times. This class keeps the recently used blocks instead. It reads ahead only where the
 * preceding blocks have been read too, so a query that skips most of a file also fetches little.
 */
final class ReadAhead {
  private static final int BLOCK_BYTES = 16 << 10;
  private static final int MAX_BLOCKS_AHEAD = 64;
  private static final int MAX_KEPT_BLOCKS = 2048;

  /** One request for a range of the file. */
  interface Fetcher {
    void readFully(long position, byte[] target, int at, int length) throws IOException;
  }

  private final long size;
  private final Fetcher fetcher;

  /** In order of use. The references are soft, since a task may have thousands of files open. */
  private final Map<Long, SoftReference<byte[]>> blocks = new LinkedHashMap<>(16, 0.75f, true);

  ReadAhead(long size, Fetcher fetcher) {
    this.size = size;
    this.fetcher = fetcher;
  }

  /** Reads from a position before the end of the file, and returns the number of bytes read. */
  int read(long position, byte[] target, int at, int length) throws IOException {
    int wanted = (int) Math.min(length, size - position);
    if (wanted >= MAX_BLOCKS_AHEAD * BLOCK_BYTES) {
      fetcher.readFully(position, target, at, wanted);
      return wanted;
    }
    long number = position / BLOCK_BYTES;
    byte[] block = kept(number);
    if (block == null) {
      block = fetch(number, (position + wanted - 1) / BLOCK_BYTES);
    }
    int offset = (int) (position % BLOCK_BYTES);
    int count = Math.min(wanted, block.length - offset);
    System.arraycopy(block, offset, target, at, count);
    return count;
  }

  private byte @Nullable [] kept(long number) {
    SoftReference<byte[]> block = blocks.get(number);
    return block == null ? null : block.get();
  }

  /** Fetches the blocks that a read needs, and perhaps more, and returns the first of them. */
  private byte[] fetch(long first, long lastNeeded) throws IOException {
    int behind = 0;
    while (behind < 2 * MAX_BLOCKS_AHEAD && blocks.containsKey(first - behind - 1)) {
      behind++;
    }
    long end = first + 1;
    while (end < Math.max(lastNeeded + 1, first + behind / 2) && kept(end) == null) {
      end++;
    }
    long from = first * BLOCK_BYTES;
    byte[] bytes = new byte[(int) (Math.min(size, end * BLOCK_BYTES) - from)];
    fetcher.readFully(from, bytes, 0, bytes.length);
    for (int at = BLOCK_BYTES; at < bytes.length; at += BLOCK_BYTES) {
      keep(first + at / BLOCK_BYTES, bytes, at);
    }
    return keep(first, bytes, 0);
  }

  private byte[] keep(long number, byte[] bytes, int at) {
    byte[] block = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + BLOCK_BYTES));
    blocks.put(number, new SoftReference<>(block));
    if (blocks.size() > MAX_KEPT_BLOCKS) {
      blocks.remove(blocks.keySet().iterator().next());
    }
    return block;
  }
}
