package dev.millrace.internal.ingest;

/**
 * How a hub's memory is used, and what collection has removed from it to stay within the limit.
 *
 * @param limitBytes 0 if there is no limit
 * @param historyBytes the part of the store that collection can free without removing static data
 *     or last values
 * @param queuedBytes messages that the pipeline has taken and not yet committed
 * @param pinnedBytes held by readings and their cache, or gone from the store but kept alive by
 *     snapshots and subscribers' queues
 * @param stepP99Nanos the 99th percentile of the time that one step of collection took
 */
public record MemoryStats(
    long limitBytes,
    long storeBytes,
    long historyBytes,
    long queuedBytes,
    long pinnedBytes,
    long tableBytes,
    long subscriberBytes,
    long collectedRows,
    long evictedEntities,
    long evictedStores,
    long steps,
    long stepP99Nanos) {
  /** All that counts against the limit. */
  public long usedBytes() {
    return storeBytes + queuedBytes + pinnedBytes + tableBytes + subscriberBytes;
  }
}
