package dev.millrace.sdk;

import dev.millrace.chunk.error.Limits;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Arrays of numbers as Arrow's little-endian bytes. */
final class PackedArrays {
  private PackedArrays() {}

  static byte[] of(Object array) {
    if (array instanceof byte[] bytes) {
      return bytes;
    }
    int width =
        array instanceof short[] ? 2 : array instanceof int[] || array instanceof float[] ? 4 : 8;
    ByteBuffer packed =
        ByteBuffer.allocate(
                Limits.check(
                    "its size", (long) Array.getLength(array) * width, Limits.MESSAGE_BYTES))
            .order(ByteOrder.LITTLE_ENDIAN);
    if (array instanceof short[] numbers) {
      packed.asShortBuffer().put(numbers);
    } else if (array instanceof int[] numbers) {
      packed.asIntBuffer().put(numbers);
    } else if (array instanceof float[] numbers) {
      packed.asFloatBuffer().put(numbers);
    } else if (array instanceof long[] numbers) {
      packed.asLongBuffer().put(numbers);
    } else {
      packed.asDoubleBuffer().put((double[]) array);
    }
    return packed.array();
  }
}
