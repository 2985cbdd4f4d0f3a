package dev.millrace.chunk;

import java.nio.ByteBuffer;

/**
 * Recognises keyframes, the samples at which a video decoder can start. H.264, H.265, AV1, VP8 and
 * VP9 can be told apart by their bytes, so the codec, which is logged elsewhere, need not be known.
 */
final class Keyframes {
  /** Parameter sets and encoder notes come before the first slice, and are far shorter. */
  private static final int SEARCH_BYTES = 8192;

  private Keyframes() {}

  static boolean isKeyframe(ByteBuffer sample) {
    if (isVp8Keyframe(sample) || isVp9Keyframe(sample)) {
      return true;
    }
    boolean annexB = sample.limit() > 4 && sample.getShort(0) == 0;
    return annexB ? hasKeySlice(sample) : hasAv1KeyFrame(sample);
  }

  /** The lowest bit is clear, and a start code follows the three bytes of the frame tag. */
  private static boolean isVp8Keyframe(ByteBuffer sample) {
    return sample.limit() >= 6 && (sample.get(0) & 1) == 0 && bits(sample, 24, 24) == 0x9D012A;
  }

  /**
   * The bits are: the marker 10, two of the profile, one more in profile 3, a zero for a new frame,
   * a zero for a keyframe, two others, and a sync code.
   */
  private static boolean isVp9Keyframe(ByteBuffer sample) {
    if (sample.limit() < 5 || bits(sample, 0, 2) != 2) {
      return false;
    }
    int type = bits(sample, 2, 2) == 3 ? 5 : 4;
    return bits(sample, type, 2) == 0 && bits(sample, type + 4, 24) == 0x498342;
  }

  /** Reads a number whose highest bit comes first. */
  private static int bits(ByteBuffer sample, int from, int count) {
    int value = 0;
    for (int bit = from; bit < from + count; bit++) {
      value = value << 1 | (sample.get(bit >> 3) >> (7 - (bit & 7)) & 1);
    }
    return value;
  }

  /** An H.264 slice has an odd first byte, which in H.265 would name a layer that nobody uses. */
  private static boolean hasKeySlice(ByteBuffer sample) {
    int end = Math.min(sample.limit(), SEARCH_BYTES) - 4;
    for (int at = 0; at < end; at++) {
      if (sample.get(at + 2) == 1 && sample.getShort(at) == 0) {
        int first = sample.get(at + 3) & 0xFF;
        boolean h264Idr = (first & 0x1F) == 5;
        boolean h265RandomAccess =
            first % 2 == 0 && first >> 1 >= 16 && first >> 1 <= 21 && sample.get(at + 4) == 1;
        if (h264Idr || h265RandomAccess) {
          return true;
        }
        if ((first & 0x1F) == 1 || first == 0 || first == 2) {
          return false;
        }
      }
    }
    return false;
  }

  /** A sequence header, and then a frame whose header begins with three zero bits. */
  private static boolean hasAv1KeyFrame(ByteBuffer sample) {
    boolean sequence = false;
    for (long next = 0; next < sample.limit() - 2; ) {
      int at = (int) next;
      int header = sample.get(at++);
      at += header >> 2 & 1;
      long size = 0;
      boolean sized = (header & 2) != 0;
      boolean more = sized;
      for (int shift = 0; more && shift < 56 && at < sample.limit(); shift += 7) {
        size |= (sample.get(at) & 0x7FL) << shift;
        more = sample.get(at++) < 0;
      }
      int type = header >> 3 & 15;
      // A VP9 frame begins with the highest bit set, and a VP8 interframe with the lowest.
      if ((header & 0x81) != 0 || at >= sample.limit()) {
        return false;
      }
      if (type == 3 || type == 6) {
        return sequence && (sample.get(at) & 0xE0) == 0;
      }
      sequence |= type == 1;
      next = sized ? at + size : sample.limit();
    }
    return false;
  }
}
