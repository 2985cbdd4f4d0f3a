package dev.millrace.api.ingest;

import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that takes messages into the store. Any thread may call it, and any number of sources
 * may use it at once, each with an {@link IngestSession} of its own.
 */
@ProviderType
public interface Ingestor {
  String CONFIGURATION = "millrace.ingest";

  /** The store that this service writes to. */
  ChunkStore store();

  /** Starts taking messages from one source. */
  IngestSession open(DamagePolicy onDamage);

  /**
   * Ingests all messages of a source, and returns when they can be queried.
   *
   * @throws InputException if the source cannot be read, or is damaged and the policy is to stop.
   *     All messages before the problem are stored.
   * @throws StoreFullException if the data does not fit in memory
   */
  IngestStats ingest(MessageSource source, DamagePolicy onDamage) throws InterruptedException;

  /**
   * Removes a recording or blueprint, and returns when it is gone. This works even while sources
   * have to wait.
   */
  void drop(StoreId store) throws InterruptedException;

  /**
   * Removes those of the stores for which a condition holds, in one commit, and returns them. The
   * condition is tested after every batch that was submitted earlier has been committed, and all
   * sources wait until the stores are gone. So the removal never takes rows that the condition
   * could not see. The condition should be quick, and must not submit anything.
   */
  List<StoreId> dropIf(List<StoreId> stores, Predicate<StoreId> condition)
      throws InterruptedException;

  /**
   * Removes some entities of a recording or blueprint, and returns when they are gone. This works
   * even while sources have to wait.
   */
  void drop(StoreId store, Set<EntityPath> entities) throws InterruptedException;

  /** Adds a hook, which receives every commit from now on. */
  CommitHook.Attachment attach(CommitHook hook);

  /** The strategies that are installed, sorted by name. */
  List<StrategyStatus> strategies();

  IngestSettings settings();

  /**
   * Changes the settings at once, without losing any batch that is under way. OSGi's Configuration
   * Admin can change the same settings under the id {@value #CONFIGURATION}. For each setting, the
   * later change counts.
   */
  void configure(IngestSettings settings);
}
