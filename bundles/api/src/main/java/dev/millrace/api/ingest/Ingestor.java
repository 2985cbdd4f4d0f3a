package dev.millrace.api.ingest;

import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import java.util.List;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that takes messages into the store. Any number of sources may use it at once. Any
 * thread may call it, and each source has a session of its own.
 */
@ProviderType
public interface Ingestor {
  String CONFIGURATION = "millrace.ingest";

  /** The store that it writes to. */
  ChunkStore store();

  /** Starts taking messages from one source. */
  IngestSession open(DamagePolicy onDamage);

  /**
   * Ingests all of a source, and returns when it can be queried.
   *
   * @throws InputException if it cannot be read, or is damaged and the policy is to stop. All that
   *     came before is stored.
   * @throws StoreFullException if it does not fit in memory
   */
  IngestStats ingest(MessageSource source, DamagePolicy onDamage) throws InterruptedException;

  /** Removes a store, even while sources are held back, and returns when it is gone. */
  void drop(StoreId store) throws InterruptedException;

  /** Likewise, for some entities of a store. */
  void drop(StoreId store, Set<EntityPath> entities) throws InterruptedException;

  /** The hook gets every commit from now on. */
  CommitHook.Attachment attach(CommitHook hook);

  /** The strategies that are installed, by name. */
  List<StrategyStatus> strategies();

  IngestSettings settings();

  /**
   * Takes effect at once, losing nothing that is under way. Configuration Admin can set the same
   * under the id {@value #CONFIGURATION}; for each setting, the later change counts.
   */
  void configure(IngestSettings settings);
}
