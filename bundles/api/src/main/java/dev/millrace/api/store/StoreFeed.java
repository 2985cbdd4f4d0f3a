package dev.millrace.api.store;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Delivers everything that a store holds and later receives. Each row is delivered once, unless it
 * leaves memory before the feed reaches it. Between calls a feed holds a position and no data, so
 * an abandoned feed keeps no rows in memory. Only one thread may use a feed.
 *
 * <p>The feed works in passes, each of which covers the commits since the previous pass. A pass
 * delivers the store infos, then each blueprint with its activation, then static data, and then
 * temporal data, entity by entity.
 */
@ProviderType
public interface StoreFeed {
  /**
   * Returns the next messages, or an empty list if there is nothing new. Chunks come as the store
   * has compacted them, and not as they were sent.
   *
   * @param maxBytes the approximate limit on the Arrow bytes to return. It may be exceeded, because
   *     the rows that one commit added to one entity are never split.
   */
  List<Message> next(long maxBytes);

  /** The last commit of which everything has been delivered. */
  long position();

  /**
   * The number of temporal rows, up to {@link #position}, that left memory before the feed reached
   * them.
   */
  long skippedRows();
}
