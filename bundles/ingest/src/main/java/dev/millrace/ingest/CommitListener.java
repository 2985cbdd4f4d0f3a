package dev.millrace.ingest;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Receives the pipeline's commits in order. It is called under the pipeline's lock, so it must
 * never wait.
 */
public interface CommitListener {
  /** Receives the store as it is when the listener is attached. Every later commit follows. */
  void attached(Snapshot snapshot);

  /**
   * Receives the next commit.
   *
   * @param snapshot the store just after the commit
   * @param commands the commit's messages that are not chunks
   * @param origin the listener that logged or replayed these rows, or null for any other source
   */
  void committed(
      Snapshot snapshot,
      List<Message> commands,
      CommitReport report,
      @Nullable CommitListener origin);

  /**
   * Says whether the store is being loaded from a journal. Called when loading begins and ends, and
   * just before {@link #attached}.
   */
  default void recovering(boolean underWay, Snapshot snapshot) {}

  /**
   * Whether sources must wait for this listener. When that ends, the listener calls {@link
   * Pipeline#wake}.
   */
  boolean holds();

  /**
   * Whether the rows that other listeners log must wait for this listener. When that ends, the
   * listener calls {@link Pipeline#wake}.
   */
  boolean holdsLanes();

  /**
   * Estimates the memory of the chunks that have left the store and that this listener still keeps
   * alive.
   */
  default long pinnedBytes(Snapshot current) {
    return 0;
  }

  /** Estimates the memory of the state that this listener has computed from the store. */
  default long stateBytes() {
    return 0;
  }
}
