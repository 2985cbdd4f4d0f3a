package dev.millrace.api.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Knows every row that a store was given, those that have left memory too. The store asks it so
 * that a row which is sent again is not taken for a new one. It must never wait for a reader or a
 * writer.
 */
@ConsumerType
public interface Past {
  /** The last commit that it knows of. */
  long commit();

  /** No row that it had before the store's first commit has a greater id. */
  RowId highestAtStart();

  /** The info and the horizon of a store that is not in memory; none if it knows no such store. */
  List<Message> recall(StoreId store);

  /**
   * The greatest id of an entity's rows; null if it has none.
   *
   * @param upTo the answer must take in the commits up to this one, and may take in more
   */
  @Nullable RowId highest(StoreId store, EntityPath entity, long upTo);

  /**
   * Those cells of a chunk, sorted by row id, that are no repeats and have not lost to a static
   * cell.
   */
  List<Chunk> unknown(StoreId store, Chunk chunk, long upTo);
}
