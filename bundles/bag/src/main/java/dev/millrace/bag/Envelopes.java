package dev.millrace.bag;

import dev.millrace.bag.map.Origins;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * The places and times of some messages of one topic. They are kept in arrays, to avoid an object
 * for each message.
 */
final class Envelopes {
  private static final int POSITION = 0;
  private static final int LOG_TIME = 1;
  private static final int PUBLISH_TIME = 2;
  private static final int PLACE = 3;
  private static final int WIDTH = 4;

  private long[] numbers = new long[16 * WIDTH];
  private byte[][] arrays = new byte[16][];
  private int size;

  void add(long position, long logTime, long publishTime, byte[] data, int at, int length) {
    if (size == arrays.length) {
      arrays = Arrays.copyOf(arrays, 4 * size);
      numbers = Arrays.copyOf(numbers, 4 * size * WIDTH);
    }
    int base = size * WIDTH;
    numbers[base + POSITION] = position;
    numbers[base + LOG_TIME] = logTime;
    numbers[base + PUBLISH_TIME] = publishTime;
    numbers[base + PLACE] = (long) at << 32 | length;
    arrays[size++] = data;
  }

  /** Adds a range of the messages in {@code other}, and returns this. */
  Envelopes add(Envelopes other, int from, int to) {
    for (int i = from; i < to; i++) {
      add(
          other.numbers[i * WIDTH + POSITION],
          other.logTime(i),
          other.publishTime(i),
          other.array(i),
          other.at(i),
          other.length(i));
    }
    return this;
  }

  int size() {
    return size;
  }

  byte[] array(int message) {
    return arrays[message];
  }

  int at(int message) {
    return (int) (numbers[message * WIDTH + PLACE] >>> 32);
  }

  int length(int message) {
    return (int) numbers[message * WIDTH + PLACE];
  }

  long logTime(int message) {
    return numbers[message * WIDTH + LOG_TIME];
  }

  long publishTime(int message) {
    return numbers[message * WIDTH + PUBLISH_TIME];
  }

  /**
   * The ids and times of the messages' rows. An id is the log time, then the position in the file,
   * and then a checksum of the message. So importing again gives the same ids, the later of two
   * messages at one time wins, and other bags' rows stay apart.
   */
  Origins origins() {
    long[] logTimes = new long[size];
    long[] publishTimes = new long[size];
    long[] counters = new long[size];
    CRC32 checksum = new CRC32();
    for (int i = 0; i < size; i++) {
      checksum.reset();
      checksum.update(arrays[i], at(i), length(i));
      counters[i] = (numbers[i * WIDTH + POSITION] & 0xFFFFFFFFL) << 31 | checksum.getValue() >>> 3;
      logTimes[i] = logTime(i);
      publishTimes[i] = publishTime(i);
    }
    return new Origins(logTimes, publishTimes, counters);
  }
}
