package dev.millrace.ingest;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Snapshot;

/**
 * Follows the pipeline's commits. It is called under the pipeline's lock, so it must never wait.
 */
public interface CommitListener {
  /** Where it starts from. */
  void attached(Snapshot snapshot);

  /**
   * The next commit, and the store as of it.
   *
   * @param derived whether it came through some listener's lane
   */
  void committed(Snapshot snapshot, CommitReport report, boolean derived);

  /** Whether sources must wait for it. When that ends, it calls {@link Pipeline#wake}. */
  boolean holds();
}
