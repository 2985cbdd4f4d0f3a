package dev.millrace.rrd.wire;

import dev.millrace.chunk.arrow.Bytes;
import java.util.Arrays;

/**
 * The boundaries of consecutive undamaged chunk messages in a block, found by the thread that read
 * the block ahead. That thread cannot know where a message begins, so it starts at the first place
 * that looks like one. The scanner uses the result only if its own position is one of the
 * boundaries, because from there on it would have found the same.
 */
public final class Survey {
  /** Messages that follow each other, and about the memory that they take. */
  public record Stretch(int messages, long weight, int end) {
    static final Stretch NONE = new Stretch(0, 0, 0);
  }

  static final Survey NONE = new Survey();

  /** Where each message begins, and then where the last ends. */
  private int[] starts = new int[1024];

  /** The weight of the messages before each of those places. */
  private long[] weights = new long[starts.length];

  private int count;

  private Survey() {}

  static Survey of(byte[] bytes, int from, int end) {
    Survey survey = new Survey();
    int last = Math.min(end, from + ReadAhead.HEAD_BYTES);
    for (int at = from; at < last && survey.count == 0; at++) {
      survey.starts[0] = at;
      for (boolean more = bytes[at] == Framing.CHUNK; more; ) {
        more = survey.extend(bytes, end);
      }
    }
    return survey;
  }

  private boolean extend(byte[] bytes, int end) {
    int at = starts[count] + Framing.PREFIX_BYTES;
    long length =
        at > end || Bytes.getLong(bytes, starts[count]) != Framing.CHUNK
            ? 0
            : Bytes.getLong(bytes, at - 8);
    long weight =
        length <= 0 || length > end - at
            ? -1
            : FrameScanner.weigh(
                Framing.CHUNK, new ProtoReader(bytes, at, (int) length), length, Long.MAX_VALUE);
    if (weight < 0) {
      return false;
    } else if (++count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
      weights = Arrays.copyOf(weights, 2 * count);
    }
    starts[count] = at + (int) length;
    weights[count] = weights[count - 1] + weight;
    return true;
  }

  /** The messages from a position on, until either limit is reached. */
  Stretch from(int position, int maxMessages, long maxWeight) {
    int first = Arrays.binarySearch(starts, 0, count, position);
    if (first < 0 || maxMessages <= 0 || maxWeight <= 0) {
      return Stretch.NONE;
    }
    int found =
        Arrays.binarySearch(
            weights,
            first,
            first + Math.min(count - first, maxMessages),
            weights[first] + maxWeight);
    int end = found < 0 ? -found - 1 : found;
    return new Stretch(end - first, weights[end] - weights[first], starts[end]);
  }
}
