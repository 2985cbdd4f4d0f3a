package dev.millrace.internal.read;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A place where recordings are kept, such as a snapshot, a file or a journal. A shelf returns its
 * chunks as they are stored. The reader removes repeated and replaced cells. Any thread may call
 * it.
 */
public interface Shelf extends AutoCloseable {
  /**
   * The ids of its recordings and blueprints, in the order in which they first appeared. A
   * blueprint's place is that of its last activation.
   */
  List<StoreId> ids();

  /**
   * Returns the shelf's current data of a recording, and keeps that readable until the lease ends.
   * Null if it has none.
   */
  @Nullable Holding take(StoreId id, Lease lease);

  /** Closes the files that it keeps open itself. */
  @Override
  default void close() {}

  /** A shelf that never changes, and whose sources stay open for as long as it is used. */
  static Shelf of(List<? extends ChunkSource> stores, Holding.Repeats repeats) {
    Map<StoreId, ChunkSource> byId = new LinkedHashMap<>();
    stores.forEach(store -> byId.put(store.id(), store));
    return new Shelf() {
      @Override
      public List<StoreId> ids() {
        return List.copyOf(byId.keySet());
      }

      @Override
      public @Nullable Holding take(StoreId id, Lease lease) {
        ChunkSource store = byId.get(id);
        return store == null ? null : Holding.of(store, repeats);
      }
    };
  }
}
