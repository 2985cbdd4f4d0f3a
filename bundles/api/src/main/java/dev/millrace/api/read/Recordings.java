package dev.millrace.api.read;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.StoreId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The one way to read recordings and blueprints. It gives the same answers whether their rows are
 * in memory, on disk or both. A running hub offers it as a service. Any thread may call it.
 */
@ProviderType
public interface Recordings {
  /** The recordings and blueprints, in the order in which they first appeared. */
  List<StoreId> ids();

  /**
   * Describes each of {@link #ids}. This reads indexes, and rows only to tell which copy of a cell
   * counts.
   */
  default List<RecordingSummary> list() {
    return list(ids());
  }

  /** Likewise, for those of these that are there. */
  List<RecordingSummary> list(List<StoreId> some);

  /**
   * Opens a recording as it is now, with every row that has been acknowledged.
   *
   * @param onDamage decides what happens when the reading comes to a damaged chunk. Its listener
   *     may be called on any thread.
   * @return null if there is no such recording
   */
  @Nullable Reading open(StoreId id, DamagePolicy onDamage);

  /** Likewise, for a reading that fails when it comes to a damaged chunk. */
  default @Nullable Reading open(StoreId id) {
    return open(id, DamagePolicy.STOP);
  }
}
