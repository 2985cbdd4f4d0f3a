package dev.millrace.rrd.wire;

import dev.millrace.api.ingest.ByteSource;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Supplier;

/**
 * Reads a file's next blocks on other threads, and checks the framing of their messages there. That
 * is nearly all the work of finding them, and only the rest has to be done in order.
 */
final class ReadAhead {
  /**
   * Each block begins with this much free room. A message that starts in the previous block is
   * copied there, so that it lies in one array.
   */
  static final int HEAD_BYTES = 64 << 10;

  private static final int DEPTH = Math.min(8, 1 + Runtime.getRuntime().availableProcessors());

  record Piece(long offset, Block block, ForkJoinTask<Filled> filled) {}

  /** How far a block is filled, and the messages in it. */
  record Filled(int end, Survey survey) {}

  private final ByteSource source;
  private final Supplier<Block> blocks;
  private final Deque<Piece> pieces = new ArrayDeque<>();
  private long nextOffset;

  ReadAhead(ByteSource source, Supplier<Block> blocks) {
    this.source = source;
    this.blocks = blocks;
  }

  /** The piece that begins at an offset of a file of this size. */
  Piece take(long offset, long size) {
    if (pieces.isEmpty() || pieces.element().offset != offset) {
      pieces.clear();
      nextOffset = offset;
    }
    while (pieces.isEmpty() || (pieces.size() < DEPTH && nextOffset < size)) {
      long from = nextOffset;
      Block block = blocks.get();
      pieces.add(new Piece(from, block, ForkJoinTask.adapt(() -> fill(block.bytes, from)).fork()));
      nextOffset += block.bytes.length - HEAD_BYTES;
    }
    return pieces.remove();
  }

  /** After a failure the block is short. The ordinary read that follows then reports it. */
  private Filled fill(byte[] bytes, long offset) {
    int end = HEAD_BYTES;
    try {
      for (int count = 0; count >= 0 && end < bytes.length; end += Math.max(count, 0)) {
        count = source.read(offset + end - HEAD_BYTES, bytes, end, bytes.length - end);
      }
      return new Filled(end, Survey.of(bytes, HEAD_BYTES, end));
    } catch (IOException e) {
      return new Filled(end, Survey.NONE);
    }
  }
}
