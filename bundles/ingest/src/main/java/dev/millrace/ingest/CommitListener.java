package dev.millrace.ingest;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import java.util.List;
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
   * @param commands its messages that are not chunks
   * @param origin the listener through whose lane or replay it came, if any
   */
  void committed(
      Snapshot snapshot,
      List<Message> commands,
      CommitReport report,
      @Nullable CommitListener origin);

  /**
   * Says that the store is being loaded from a journal, or that this has ended. A listener that is
   * attached meanwhile hears of it first.
   */
  default void recovering(boolean underWay, Snapshot snapshot) {}

  /** Whether sources must wait for it. When that ends, it calls {@link Pipeline#wake}. */
  boolean holds();

  /** Whether other listeners' lanes must wait for it. The same goes when that ends. */
  boolean holdsLanes();

  /** About the memory that has left the store and that it keeps alive. */
  default long pinnedBytes(Snapshot current) {
    return 0;
  }

  /** About the memory of what it has worked out from the store. */
  default long stateBytes() {
    return 0;
  }
}
