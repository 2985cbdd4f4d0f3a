package dev.millrace.api.store;

import org.osgi.annotation.versioning.ProviderType;

/**
 * One recording or blueprint in a {@link Snapshot}. Like the snapshot, a view never changes, and
 * any thread may keep it.
 */
@ProviderType
public interface StoreView extends ChunkSource {
  /** The heap that its data and indexes take. */
  long bytes();
}
