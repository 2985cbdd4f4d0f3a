package dev.millrace.api.read;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.StoreId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Lists and opens recordings and blueprints. The answers are the same whether the rows are in
 * memory, on disk or both. A running hub offers this interface as a service. Any thread may call
 * it.
 */
@ProviderType
public interface Recordings {
  /** The recordings and blueprints, in the order in which they first appeared. */
  List<StoreId> ids();

  /**
   * Summarises each of {@link #ids}. This reads indexes. It loads rows only where it must decide
   * which of several copies of a cell counts.
   */
  default List<RecordingSummary> list() {
    return list(ids());
  }

  /** Summarises the given recordings and blueprints, leaving out any that do not exist. */
  List<RecordingSummary> list(List<StoreId> some);

  /**
   * Opens a recording as it is now, with every row that has been acknowledged.
   *
   * @param onDamage decides what happens when the reading comes to a damaged chunk. Its listener
   *     may be called on any thread.
   * @return null if there is no such recording
   */
  @Nullable Reading open(StoreId id, DamagePolicy onDamage);

  /**
   * Opens a recording with {@link DamagePolicy#STOP}, so that the reading fails when it comes to a
   * damaged chunk.
   *
   * @return null if there is no such recording
   */
  default @Nullable Reading open(StoreId id) {
    return open(id, DamagePolicy.STOP);
  }
}
