package dev.millrace.bag.map;

import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;

/**
 * For each row, the times of its message and the second half of its id. The first half is the log
 * time.
 */
public final class Origins {
  final long[] logTimes;
  final long[] publishTimes;
  final long[] counters;

  public Origins(long[] logTimes, long[] publishTimes, long[] counters) {
    this.logTimes = logTimes;
    this.publishTimes = publishTimes;
    this.counters = counters;
  }

  /** The origins of rows that each hold one item of the messages' lists. */
  Origins ofItems(Column lists) {
    int count = Columns.items(lists).length();
    Origins items = new Origins(new long[count], new long[count], new long[count]);
    for (int message = 0, item = 0; message < lists.length(); message++) {
      for (int start = item, end = lists.end(message); item < end; item++) {
        items.logTimes[item] = logTimes[message];
        items.publishTimes[item] = publishTimes[message];
        items.counters[item] = counters[message] + item - start;
      }
    }
    return items;
  }

  /**
   * 29 bits that keep apart the ids of one message's rows in different entities, as Rerun requires.
   */
  static long salt(EntityPath entity) {
    return (entity.toString().hashCode() * 0x9E3779B97F4A7C15L) >>> 35;
  }

  Column ids(EntityPath entity) {
    long salt = salt(entity);
    byte[] bytes = new byte[16 * counters.length];
    for (int i = 0; i < counters.length; i++) {
      Bytes.putLong(bytes, 16 * i, Long.reverseBytes(logTimes[i]));
      Bytes.putLong(bytes, 16 * i + 8, Long.reverseBytes(counters[i] + salt));
    }
    return Columns.packed(RowId.ARROW_TYPE, bytes);
  }
}
