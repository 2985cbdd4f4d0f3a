package dev.millrace.chunk.arrow;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds the values of a growing dictionary column, each once. A small dictionary is taken whole,
 * so that it comes out as it went in. Of a large one only the values in use are taken, or each
 * slice of a chunk would carry all of it.
 */
final class DictionaryMerge {
  private static final long SMALL_BYTES = 4096;

  /** About what one entry of {@link #keys} takes, without the value's own bytes. */
  private static final long ENTRY_BYTES = 96;

  private final ColumnBuilder values;
  private final long maxSize;
  private final Map<@Nullable Object, Integer> keys = new HashMap<>();
  private long valueBytes;

  /**
   * The dictionary that was taken last, so that gathering row by row does not go over it each time.
   */
  private WeakReference<@Nullable Column> last = new WeakReference<>(null);

  DictionaryMerge(DataType type, ColumnBuilder values) {
    this.values = values;
    this.maxSize = 1L << Math.min(31, 8 * type.width - (type.keyKind().isUnsigned() ? 0 : 1));
  }

  /** Whether the keys are wide enough for all of these values as well. */
  boolean accepts(Column dictionary) {
    long size = values.length();
    if (size > 0 && size + dictionary.length > maxSize) {
      for (int i = 0; i < dictionary.length && size <= maxSize; i++) {
        size += keys.containsKey(Values.get(dictionary, i)) ? 0 : 1;
      }
    }
    return size <= maxSize && values.accepts(dictionary);
  }

  /** Appends a range of a dictionary column's keys, as they are in the merged dictionary. */
  void append(Column source, int from, int to, ColumnBuilder target) {
    Column dictionary = source.children[0];
    if (!dictionary.equals(last.get())) {
      last = new WeakReference<>(dictionary);
      boolean small = dictionary.bytes(0, dictionary.length) <= SMALL_BYTES;
      for (int i = 0; small && i < Math.min(dictionary.length, maxSize); i++) {
        keyOf(dictionary, i);
      }
    }
    for (int row = from; row < to; row++) {
      target.putNumber(
          source.isNull(row) ? 0 : keyOf(dictionary, (int) source.getLong(row)), source.type.width);
    }
  }

  private int keyOf(Column dictionary, int index) {
    Integer key = keys.get(Values.get(dictionary, index));
    if (key == null) {
      key = values.length();
      values.append(dictionary, index, index + 1);
      // Read from the copy, because a binary value keeps the array that it lies in alive.
      keys.put(Values.get(values.view(), key), key);
      valueBytes += dictionary.bytes(index, index + 1);
    }
    return key;
  }

  long heapBytes() {
    return ENTRY_BYTES * (keys.size() + 2) + valueBytes;
  }
}
