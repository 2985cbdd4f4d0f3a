package dev.millrace.api.ingest;

import dev.millrace.api.store.InputException;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The service that takes messages into the store. Any number of sources may use it at once. */
@ProviderType
public interface Ingestor {
  /** Starts taking messages from one source. */
  IngestSession open(DamagePolicy onDamage);

  /**
   * Ingests all of a source, and returns when it can be queried.
   *
   * @throws InputException if it cannot be read, or is damaged and the policy is to stop. All that
   *     came before is stored.
   * @throws StoreFullException if it does not fit in memory
   */
  default IngestStats ingest(MessageSource source, DamagePolicy onDamage)
      throws InterruptedException {
    IngestSession session = open(onDamage);
    while (true) {
      MessageBatch batch;
      try {
        batch = source.next(session.batchMessages());
      } catch (InputException unreadable) {
        session.flush();
        throw unreadable;
      }
      if (batch == null) {
        return session.flush();
      }
      session.submit(batch);
    }
  }

  /** The names of the strategies that are installed, sorted. */
  List<String> strategies();

  IngestSettings settings();

  /** Takes effect at once, losing nothing that is under way. */
  void configure(IngestSettings settings);
}
