package dev.millrace.api.store;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Follows all that a store holds and gets, each retained row once. Between calls it holds a cursor
 * and no data, so one that is never asked again costs nothing more. For one thread.
 *
 * <p>It goes over the commits that are new to it in passes. Each gives the stores' infos, then each
 * blueprint with its activation, then static data, and then temporal data, entity by entity.
 */
@ProviderType
public interface StoreFeed {
  /**
   * The next messages, with chunks as the store has compacted them; none if there is nothing new.
   *
   * @param maxBytes about the most Arrow bytes to give. One entity's share of a commit is not
   *     split.
   */
  List<Message> next(long maxBytes);

  /** The commit up to which it has given everything. */
  long position();

  /** The temporal rows up to there that left the store before it came to them. */
  long skippedRows();
}
