package dev.millrace.api.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The record of every row that the store was given, including the rows that have left memory. The
 * journal provides it. The store consults this record so that a row which is sent again is not
 * mistaken for a new one. No method may wait for a reader or a writer.
 */
@ConsumerType
public interface Past {
  /** The number of the last commit that this record includes. */
  long commit();

  /**
   * An upper bound on the ids of the rows that were recorded before the store's first commit, as by
   * an earlier run of the hub.
   */
  RowId highestAtStart();

  /**
   * Returns the messages that restore the info and the horizon of a recording that is not in
   * memory. The list is empty if the recording is unknown.
   */
  List<Message> recall(StoreId store);

  /**
   * Returns the greatest id of an entity's rows, or null if the entity has none.
   *
   * @param upTo the answer must include the commits up to this one, and may include later ones
   */
  @Nullable RowId highest(StoreId store, EntityPath entity, long upTo);

  /**
   * Returns the cells of a chunk that are new: those that repeat no recorded cell, and that no
   * newer static cell has replaced.
   *
   * @param chunk must be sorted by row id
   * @param upTo as for {@link #highest}
   */
  List<Chunk> unknown(StoreId store, Chunk chunk, long upTo);
}
