package dev.millrace.store.index;

import dev.millrace.chunk.arrow.Footprint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable hash map, built as a hash trie with 32 slots per node. A changed version shares all
 * nodes with the old one, except those on the path to the change. That is why a snapshot costs
 * nothing, however many entities there are.
 */
public final class PersistentMap<K, V> {
  /** A key with its value. Keys with one hash are chained. */
  private static final class Leaf {
    final int hash;
    final Object key;
    final Object value;
    final long stamp;
    final @Nullable Leaf next;

    Leaf(int hash, Object key, Object value, long stamp, @Nullable Leaf next) {
      this.stamp = stamp;
      this.hash = hash;
      this.key = key;
      this.value = value;
      this.next = next;
    }
  }

  /** Each set bit has a slot, in order, that holds a Leaf or a Branch. */
  private static final class Branch {
    final int bits;
    final Object[] slots;

    /** An upper bound on the stamps of the leaves beneath this branch. */
    final long stamp;

    Branch(int bits, Object[] slots, long stamp) {
      this.stamp = stamp;
      this.bits = bits;
      this.slots = slots;
    }
  }

  private static final PersistentMap<?, ?> EMPTY = new PersistentMap<>(null, 0);

  private final @Nullable Object root;
  private final int size;

  private PersistentMap(@Nullable Object root, int size) {
    this.root = root;
    this.size = size;
  }

  @SuppressWarnings("unchecked")
  public static <K, V> PersistentMap<K, V> empty() {
    return (PersistentMap<K, V>) EMPTY;
  }

  public int size() {
    return size;
  }

  /** An estimate, without keys and values: there is about one branch for every three keys. */
  public long heapBytes() {
    long branches = (size + 1) / 3 * (Footprint.object(1, 12) + Footprint.references(4));
    return size == 0 ? 0 : Footprint.object(1, 4) + size * Footprint.object(3, 12) + branches;
  }

  private static int hash(Object key) {
    int hash = key.hashCode() * 0x9E3779B9;
    return hash ^ (hash >>> 16);
  }

  @SuppressWarnings("unchecked")
  public @Nullable V get(K key) {
    int hash = hash(key);
    Object node = root;
    for (int shift = 0; node instanceof Branch branch; shift += 5) {
      int bit = 1 << (hash >>> shift);
      node =
          (branch.bits & bit) == 0 ? null : branch.slots[Integer.bitCount(branch.bits & (bit - 1))];
    }
    for (Leaf leaf = (Leaf) node; leaf != null; leaf = leaf.next) {
      if (leaf.hash == hash && leaf.key.equals(key)) {
        return (V) leaf.value;
      }
    }
    return null;
  }

  public PersistentMap<K, V> with(K key, V value) {
    return with(key, value, 0);
  }

  /** Sets a key, with a stamp that is not negative, by which {@link #valuesAfter} finds it. */
  public PersistentMap<K, V> with(K key, V value, long stamp) {
    Object changed = change(root, 0, hash(key), key, value, stamp);
    return new PersistentMap<>(changed, get(key) == null ? size + 1 : size);
  }

  public PersistentMap<K, V> without(K key) {
    return get(key) == null
        ? this
        : new PersistentMap<>(change(root, 0, hash(key), key, null, 0), size - 1);
  }

  /** Sets a key, or with a null value removes one that is present. */
  private static @Nullable Object change(
      @Nullable Object node, int shift, int hash, Object key, @Nullable Object value, long stamp) {
    if (node == null || (node instanceof Leaf leaf && leaf.hash == hash)) {
      Leaf chain = value == null ? null : new Leaf(hash, key, value, stamp, null);
      for (Leaf old = (Leaf) node; old != null; old = old.next) {
        chain = old.key.equals(key) ? chain : new Leaf(hash, old.key, old.value, old.stamp, chain);
      }
      return chain;
    }
    Branch branch =
        node instanceof Leaf leaf
            ? new Branch(
                1 << (leaf.hash >>> shift),
                new Object[] {leaf},
                leaf.next == null ? leaf.stamp : Long.MAX_VALUE)
            : (Branch) node;
    int bit = 1 << (hash >>> shift);
    int at = Integer.bitCount(branch.bits & (bit - 1));
    int before = (branch.bits & bit) == 0 ? 0 : 1;
    Object child =
        change(before == 0 ? null : branch.slots[at], shift + 5, hash, key, value, stamp);
    int after = child == null ? 0 : 1;
    Object[] slots = new Object[branch.slots.length - before + after];
    System.arraycopy(branch.slots, 0, slots, 0, at);
    System.arraycopy(branch.slots, at + before, slots, at + after, slots.length - at - after);
    if (child != null) {
      slots[at] = child;
    }
    return slots.length == 0
        ? null
        : new Branch(
            child == null ? branch.bits & ~bit : branch.bits | bit,
            slots,
            Math.max(stamp, branch.stamp));
  }

  /** A new list of the values, in no order. */
  public List<V> values() {
    List<V> values = new ArrayList<>(size);
    collect(root, -1, values);
    return values;
  }

  /** A new list of the values with a greater stamp. It costs little if they are few. */
  public List<V> valuesAfter(long stamp) {
    List<V> values = new ArrayList<>();
    collect(root, stamp, values);
    return values;
  }

  @SuppressWarnings("unchecked")
  private void collect(@Nullable Object node, long after, List<V> values) {
    if (node instanceof Branch branch) {
      for (int i = 0; branch.stamp > after && i < branch.slots.length; i++) {
        collect(branch.slots[i], after, values);
      }
    } else {
      for (Leaf leaf = (Leaf) node; leaf != null; leaf = leaf.next) {
        if (leaf.stamp > after) {
          values.add((V) leaf.value);
        }
      }
    }
  }
}
