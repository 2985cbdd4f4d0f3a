package dev.millrace.store.index;

import dev.millrace.chunk.arrow.Footprint;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.ToLongFunction;

/**
 * An immutable list whose versions share one array, each seeing its own length of it. Only the
 * newest version may be extended, which holds wherever there is one writer.
 */
public final class AppendList<T> {
  private static final AppendList<?> EMPTY = new AppendList<>(new Object[0], 0);

  private final Object[] items;
  private final int size;

  private AppendList(Object[] items, int size) {
    this.items = items;
    this.size = size;
  }

  @SuppressWarnings("unchecked")
  public static <T> AppendList<T> empty() {
    return (AppendList<T>) EMPTY;
  }

  public AppendList<T> plus(T item) {
    Object[] target = size < items.length ? items : Arrays.copyOf(items, size + size / 2 + 2);
    assert target[size] == null : "extended an old version";
    target[size] = item;
    return new AppendList<>(target, size + 1);
  }

  public int size() {
    return size;
  }

  @SuppressWarnings("unchecked")
  public T get(int index) {
    return (T) items[Objects.checkIndex(index, size)];
  }

  /** How many items from the start have a key of at most {@code limit}. Keys must never fall. */
  public int countAtMost(ToLongFunction<T> key, long limit) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (key.applyAsLong(get(middle)) <= limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Without the items. */
  public long heapBytes() {
    return size == 0 ? 0 : Footprint.object(1, 4) + Footprint.references(items.length);
  }
}
