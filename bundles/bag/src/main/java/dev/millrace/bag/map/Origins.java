package dev.millrace.bag.map;

import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.RowId;
/** For each row, the times of its message and the second half of its id. The first half is the log time. */
public final class Origins {
  final long[] logTimes;
  final long[] publishTimes;
  final long[] counters;

  public Origins(long[] logTimes, long[] publishTimes, long[] counters) {
    this.logTimes = logTimes;
    this.publishTimes = publishTimes;
    this.counters = counters;
  }

  /** For a row for each item of the messages' lists. */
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

  Column ids() {
    byte[] bytes = new byte[16 * counters.length];
    for (int i = 0; i < counters.length; i++) {
      Bytes.putLong(bytes, 16 * i, Long.reverseBytes(logTimes[i]));
      Bytes.putLong(bytes, 16 * i + 8, Long.reverseBytes(counters[i]));
    }
    return Columns.packed(RowId.ARROW_TYPE, bytes);
  }
}
