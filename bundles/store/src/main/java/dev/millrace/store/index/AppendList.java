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
  private static final AppendList<?> EMPTY = new AppendList<>(new Object[0], 0, 0);

  private final Object[] items;
  private final int first;
  private final int size;

  private AppendList(Object[] items, int first, int size) {
    this.first = first;
    this.items = items;
    this.size = size;
  }

  @SuppressWarnings("unchecked")
  public static <T> AppendList<T> empty() {
    return (AppendList<T>) EMPTY;
  }

  public AppendList<T> plus(T item) {
    int count = size - first;
    Object[] target = count < items.length ? items : Arrays.copyOf(items, count + count / 2 + 2);
    assert target[count] == null : "extended an old version";
    target[count] = item;
    return new AppendList<>(target, first, size + 1);
  }

  /** Returns the list without its first {@code count} items. The others keep their indexes. */
  public AppendList<T> withoutFirst(int count) {
    return new AppendList<>(Arrays.copyOfRange(items, count, size - first), first + count, size);
  }

  /** The index of the first item. */
  public int first() {
    return first;
  }

  /** The index after the last item. */
  public int size() {
    return size;
  }

  @SuppressWarnings("unchecked")
  public T get(int index) {
    return (T) items[Objects.checkIndex(index - first, size - first)];
  }

  /** The index after the items that have a key of at most {@code limit}. Keys must never fall. */
  public int countAtMost(ToLongFunction<T> key, long limit) {
    int low = first;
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

  /** The heap of the list itself, without its items. */
  public long heapBytes() {
    return size == 0 ? 0 : Footprint.object(1, 8) + Footprint.references(items.length);
  }
}
