package dev.millrace.rrd.wire;

import dev.millrace.chunk.arrow.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Compresses bytes into one raw LZ4 block without holding them all. The library compresses a piece
 * at a time, and the pieces are spliced. For one thread.
 *
 * <pre>
 * block:     sequences | last sequence, which stops after its literals
 * sequence:  token | more of the literals' count | literals | offset: u16 | more of the match's length
 * token:     the literals' count in the high four bits, the match's length in the low; 15 says "more"
 * </pre>
 *
 * Only the whole block may stop after literals, so those that end a piece move into the first
 * sequence of the next.
 */
public final class Lz4Block {
  private static final int PIECE_BYTES = 64 << 10;
  private static final int MORE = 15;
  private static final int MIN_MATCH_BYTES = 4;

  /** A block's last match must keep this far from its end. */
  private static final int TAIL_BYTES = 12;

  private static final int LONG_RUN_BYTES = 2048;

  private final byte[] plain;
  private final byte[] packed;
  private final ByteArrayOutputStream literals = new ByteArrayOutputStream();
  private final List<byte[]> output = new ArrayList<>();
  private int filled;
  private long plainBytes;

  /** The place in {@link #packed} that is read next. */
  private int position;

  /** The expected size only keeps the buffers of a small block small. */
  public Lz4Block(long expectedBytes) {
    plain = new byte[(int) Math.min(PIECE_BYTES, expectedBytes + Long.BYTES)];
    packed = new byte[Payload.maxCompressedBytes(plain.length)];
  }

  public void write(byte[] bytes) {
    for (int done = 0; done < bytes.length; ) {
      int count = Math.min(bytes.length - done, room(1));
      System.arraycopy(bytes, done, plain, filled, count);
      filled += count;
      done += count;
    }
  }

  /** Writes a little-endian number of up to eight bytes. */
  public void writeNumber(long value, int width) {
    room(Long.BYTES);
    Bytes.putLong(plain, filled, value);
    filled += width;
  }

  /** A long run is written as one match, and costs only the few bytes that it compresses to. */
  public void writeZeros(long count) {
    long left = count;
    if (count >= LONG_RUN_BYTES) {
      if (filled > 0) {
        compressPiece();
      }
      // One zero, and then copies of the byte before.
      long matched = count - 1 - TAIL_BYTES;
      literals.write(0);
      giveLiterals(MORE);
      byte[] match = withCount(2, Math.toIntExact(matched - MIN_MATCH_BYTES));
      match[0] = 1;
      match[1] = 0;
      output.add(match);
      plainBytes += 1 + matched;
      left = TAIL_BYTES;
    }
    while (left > 0) {
      int step = (int) Math.min(left, room(1));
      Arrays.fill(plain, filled, filled + step, (byte) 0);
      filled += step;
      left -= step;
    }
  }

  /** How many bytes have been written. */
  public long plainBytes() {
    return plainBytes + filled;
  }

  private int room(int needed) {
    if (plain.length - filled < needed) {
      compressPiece();
    }
    return plain.length - filled;
  }

  private void compressPiece() {
    int end = Payload.compress(plain, filled, packed, 0);
    plainBytes += filled;
    filled = 0;
    position = 0;
    int token = takeLiterals();
    if (position == end) {
      return;
    }
    giveLiterals(token & MORE);
    int from = position;
    int lastSequence;
    do {
      position += 2;
      count(token & MORE);
      lastSequence = position;
      token = packed[position++] & 0xFF;
      int skipped = count(token >> 4);
      position += skipped;
    } while (position < end);
    output.add(Arrays.copyOfRange(packed, from, lastSequence));
    position = lastSequence;
    takeLiterals();
  }

  /** Reads a sequence up to the end of its literals, and returns its token. */
  private int takeLiterals() {
    int token = packed[position++] & 0xFF;
    int count = count(token >> 4);
    literals.write(packed, position, count);
    position += count;
    return token;
  }

  private int count(int inToken) {
    int count = inToken;
    for (int more = inToken == MORE ? 255 : 0; more == 255; count += more) {
      more = packed[position++] & 0xFF;
    }
    return count;
  }

  /** Starts a sequence with all the literals that are waiting. */
  private void giveLiterals(int matchInToken) {
    int count = literals.size();
    byte[] head = withCount(1, count);
    head[0] = (byte) (Math.min(count, MORE) << 4 | matchInToken);
    output.add(head);
    output.add(literals.toByteArray());
    literals.reset();
  }

  /**
   * Returns an array of {@code before} bytes for the caller to fill, followed by the part of a
   * count that does not fit in the token.
   */
  private static byte[] withCount(int before, int count) {
    byte[] bytes = new byte[count < MORE ? before : before + 1 + (count - MORE) / 255];
    Arrays.fill(bytes, (byte) 255);
    bytes[bytes.length - 1] = (byte) ((count - MORE) % 255);
    return bytes;
  }

  /** The block, as arrays that follow each other. Nothing may be written afterwards. */
  public List<byte[]> finish() {
    if (filled > 0) {
      compressPiece();
    }
    giveLiterals(0);
    return output;
  }
}
