package dev.millrace.api.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The whole in-memory store as of one commit. A snapshot never changes, and any thread may read it
 * without a lock. It needs no closing: the garbage collector frees its data once nothing refers to
 * the snapshot.
 */
@ProviderType
public interface Snapshot {
  /** The number of the last commit that the snapshot includes; 0 before the first commit. */
  long commit();

  /** The recordings and blueprints, in the order in which they first appeared. */
  List<StoreView> stores();

  @Nullable StoreView store(StoreId id);

  /**
   * The heap that all data and indexes take. This is 0 when there are no recordings or blueprints.
   */
  long bytes();

  /**
   * The part of {@link #bytes} that removing old rows can free. It excludes static data, each
   * component's last values, and blueprints.
   */
  long historyBytes();

  /**
   * The approximate heap of all data that has left the store so far. The difference between two
   * snapshots' values is the most memory that the older snapshot keeps from being freed.
   */
  long freedBytes();

  /** The recordings, without the blueprints. */
  default List<StoreView> recordings() {
    return stores().stream().filter(store -> !store.id().isBlueprint()).toList();
  }
}
