package dev.millrace.store.index;

import dev.millrace.chunk.arrow.Footprint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable hash map whose versions share all but the path to a change: a hash trie, 32 wide. It
 * is what makes a snapshot free, however many entities there are.
 */
public final class PersistentMap<K, V> {
  /** A key with its value. Keys with one hash are chained. */
  private static final class Leaf {
    final int hash;
    final Object key;
    final Object value;
    final @Nullable Leaf next;

    Leaf(int hash, Object key, Object value, @Nullable Leaf next) {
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

    Branch(int bits, Object[] slots) {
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
    long branches = (size + 1) / 3 * (Footprint.object(1, 4) + Footprint.references(4));
    return size == 0 ? 0 : Footprint.object(1, 4) + size * Footprint.object(3, 4) + branches;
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
    Object changed = change(root, 0, hash(key), key, value);
    return new PersistentMap<>(changed, get(key) == null ? size + 1 : size);
  }

  public PersistentMap<K, V> without(K key) {
    return get(key) == null
        ? this
        : new PersistentMap<>(change(root, 0, hash(key), key, null), size - 1);
  }

  /** Sets a key, or with a null value removes one that is present. */
  private static @Nullable Object change(
      @Nullable Object node, int shift, int hash, Object key, @Nullable Object value) {
    if (node == null || (node instanceof Leaf leaf && leaf.hash == hash)) {
      Leaf chain = value == null ? null : new Leaf(hash, key, value, null);
      for (Leaf old = (Leaf) node; old != null; old = old.next) {
        chain = old.key.equals(key) ? chain : new Leaf(hash, old.key, old.value, chain);
      }
      return chain;
    }
    Branch branch =
        node instanceof Leaf leaf
            ? new Branch(1 << (leaf.hash >>> shift), new Object[] {leaf})
            : (Branch) node;
    int bit = 1 << (hash >>> shift);
    int at = Integer.bitCount(branch.bits & (bit - 1));
    int before = (branch.bits & bit) == 0 ? 0 : 1;
    Object child = change(before == 0 ? null : branch.slots[at], shift + 5, hash, key, value);
    int after = child == null ? 0 : 1;
    Object[] slots = new Object[branch.slots.length - before + after];
    System.arraycopy(branch.slots, 0, slots, 0, at);
    System.arraycopy(branch.slots, at + before, slots, at + after, slots.length - at - after);
    if (child != null) {
      slots[at] = child;
    }
    return slots.length == 0
        ? null
        : new Branch(child == null ? branch.bits & ~bit : branch.bits | bit, slots);
  }

  /** A new list of the values, in no order. */
  public List<V> values() {
    List<V> values = new ArrayList<>(size);
    collect(root, values);
    return values;
  }

  @SuppressWarnings("unchecked")
  private void collect(@Nullable Object node, List<V> values) {
    if (node instanceof Branch branch) {
      for (Object slot : branch.slots) {
        collect(slot, values);
      }
    } else {
      for (Leaf leaf = (Leaf) node; leaf != null; leaf = leaf.next) {
        values.add((V) leaf.value);
      }
    }
  }
}
