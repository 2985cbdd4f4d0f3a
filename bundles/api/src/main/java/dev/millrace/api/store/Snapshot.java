package dev.millrace.api.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The whole store as of one commit. It never changes, any thread may read it without a lock, and it
 * needs no closing: what it alone keeps alive is freed when it is no longer referenced.
 */
@ProviderType
public interface Snapshot {
  /** The number of the last commit in it; 0 before the first. */
  long commit();

  /** The recordings and blueprints, in the order in which they first appeared. */
  List<StoreView> stores();

  @Nullable StoreView store(StoreId id);

  /** The heap that all data and indexes take. It is 0 when there are no stores. */
  long bytes();

  /** The part of {@link #bytes} that is not static data, last values or blueprints. */
  long historyBytes();

  /**
   * About the heap of all that has left the store so far. An older snapshot pins at most the
   * difference.
   */
  long freedBytes();

  /** The recordings, without the blueprints. */
  default List<StoreView> recordings() {
    return stores().stream().filter(store -> !store.id().isBlueprint()).toList();
  }
}
