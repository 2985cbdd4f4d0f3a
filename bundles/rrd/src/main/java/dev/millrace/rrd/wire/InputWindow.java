package dev.millrace.rrd.wire;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The next bytes of an input, in one array. Bytes before the position are never overwritten. */
final class InputWindow {
  private static final int BLOCK_BYTES = 1 << 20;

  private final ByteSource source;
  private final Queue<Block> pool = new ConcurrentLinkedQueue<>();
  private long blockOffset;
  private int limit;
  private boolean ended;
  private final ReadAhead ahead;
  private long smallMoves;

  Block block = Block.take(0, pool);
  int position;

  /** What is known of the block's messages. */
  Survey survey = Survey.NONE;

  InputWindow(ByteSource source) {
    this.source = source;
    this.ahead = new ReadAhead(source, () -> Block.take(BLOCK_BYTES, pool));
  }

  /** The position, in bytes from the start of the input. */
  long offset() {
    return blockOffset + position;
  }

  int available() {
    return limit - position;
  }

  /**
   * Reads until so many bytes are available; false if the input ends first. May change the block.
   */
  boolean ensure(int bytes) {
    try {
      while (available() < bytes && !ended) {
        if (limit < block.bytes.length) {
          fill();
        } else if (!takeAhead(bytes)) {
          move(bytes);
          fill();
        }
      }
    } catch (IOException e) {
      throw new InputException(source.name(), blockOffset + limit, 0, InputException.describe(e));
    }
    return available() >= bytes;
  }

  /** Goes on with a block that another thread has read, if this is a file of small messages. */
  private boolean takeAhead(int wanted) throws IOException {
    smallMoves = wanted <= ReadAhead.HEAD_BYTES ? smallMoves + 1 : 0;
    long next = blockOffset + limit;
    long size = smallMoves > 4 ? source.size() : -1;
    if (next >= size) {
      return false;
    }
    ReadAhead.Piece piece = ahead.take(next, size);
    int start = ReadAhead.HEAD_BYTES - available();
    ReadAhead.Filled filled = piece.filled().join();
    limit = filled.end();
    survey = filled.survey();
    System.arraycopy(
        block.bytes, position, piece.block().bytes, start, ReadAhead.HEAD_BYTES - start);
    block.release();
    block = piece.block();
    blockOffset = next - ReadAhead.HEAD_BYTES;
    position = start;
    return true;
  }

  /**
   * Moves the unread bytes to a new block with room for more. The wanted size may come from a
   * damaged length, so the block is limited by the file's size, or for a pipe by the bytes that
   * have arrived.
   */
  private void move(int wanted) throws IOException {
    long size = source.size();
    long believable = size < 0 ? Math.max(4L * available(), BLOCK_BYTES) : size - offset() + 1;
    long rounded = ((long) wanted + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
    Block next =
        Block.take((int) Math.max(Math.min(rounded, believable), available() + 4096L), pool);
    System.arraycopy(block.bytes, position, next.bytes, 0, available());
    block.release();
    block = next;
    survey = Survey.NONE;
    blockOffset += position;
    limit -= position;
    position = 0;
  }

  /** Waits for one read, and goes on while more is at hand. */
  private void fill() throws IOException {
    do {
      int count = source.read(blockOffset + limit, block.bytes, limit, block.bytes.length - limit);
      ended = count < 0;
      limit += Math.max(count, 0);
    } while (!ended && limit < block.bytes.length && source.isReady());
  }
}
