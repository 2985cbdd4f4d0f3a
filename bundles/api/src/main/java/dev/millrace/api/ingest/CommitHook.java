package dev.millrace.api.ingest;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A callback that sees every commit before the sources of that commit are told that it is done. The
 * journal is such a hook. Plug-ins use a {@code StoreSubscriber} instead.
 *
 * <p>The hook is called in commit order, on whichever thread publishes the commit. All further
 * commits wait during the call, so the hook must neither block nor throw.
 */
@ConsumerType
public interface CommitHook {
  /** The link between a hook and the pipeline. Closing the attachment removes the hook. */
  @ProviderType
  interface Attachment extends AutoCloseable {
    /**
     * Ingests messages that the hook recorded earlier, as {@link Ingestor#ingest} does. {@link
     * #holds} does not delay these messages, and the hook sees their commits as empty, so that it
     * does not record them twice. The hook still receives everything that other sources and
     * subscribers commit meanwhile.
     */
    IngestStats replay(MessageSource source, DamagePolicy onDamage) throws InterruptedException;

    /** Wakes the sources that are waiting. Call this once {@link #holds} has become false. */
    void wake();

    @Override
    void close();
  }

  /**
   * Called once, before the first commit, with the store as it is then. No commit is published
   * during the call.
   */
  default void attached(Snapshot snapshot) {}

  /**
   * Receives a commit.
   *
   * @param snapshot the store after the commit
   * @param commands the commit's messages other than chunks
   */
  void committed(Snapshot snapshot, List<Message> commands, CommitReport report);

  /**
   * Whether sources must wait before they submit more, because the hook is behind. Batches that are
   * already in the queue are still committed.
   */
  boolean holds();
}
