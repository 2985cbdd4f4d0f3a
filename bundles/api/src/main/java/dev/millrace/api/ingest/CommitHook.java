package dev.millrace.api.ingest;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Sees every commit in order, before its sources hear that it is done. Commits wait while it is
 * called, so it must neither wait nor throw. Plug-ins use a {@code StoreSubscriber} instead. It is
 * called in order of commit, on whichever thread publishes.
 */
@ConsumerType
public interface CommitHook {
  /** A hook's place in the pipeline. */
  @ProviderType
  interface Attachment extends AutoCloseable {
    /**
     * Ingests what the hook has recorded earlier, as {@link Ingestor#ingest} does. The hook does
     * not hold these messages back, and it sees their commits as empty ones. It still gets all that
     * other sources and subscribers commit meanwhile.
     */
    IngestStats replay(MessageSource source, DamagePolicy onDamage) throws InterruptedException;

    /** Has waiting sources look again, once {@link #holds} has become false. */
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
   * Takes a commit.
   *
   * @param commands its messages that are not chunks
   */
  void committed(Snapshot snapshot, List<Message> commands, CommitReport report);

  /** Whether sources must wait. What has been admitted is still committed. */
  boolean holds();
}
