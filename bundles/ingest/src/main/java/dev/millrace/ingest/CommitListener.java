package dev.millrace.ingest;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * Follows the pipeline's commits. It is called under the pipeline's lock, so it must never wait.
 */
public interface CommitListener {
  /** Where it starts from. */
  void attached(Snapshot snapshot);

  /**
   * The next commit, and the store as of it.
   *
   * @param origin the listener through whose lane it came, if any
   */
  void committed(Snapshot snapshot, CommitReport report, @Nullable CommitListener origin);

  /** Whether sources must wait for it. When that ends, it calls {@link Pipeline#wake}. */
  boolean holds();

  /** Whether other listeners' lanes must wait for it. The same goes when that ends. */
  boolean holdsLanes();
}
