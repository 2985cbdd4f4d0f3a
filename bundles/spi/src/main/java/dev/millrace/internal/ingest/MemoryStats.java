package dev.millrace.internal.ingest;

/**
 * Where the memory is, and what collection has done.
 *
 * @param limitBytes 0 if there is no limit
 * @param historyBytes the part of the store that collection can free without evicting
 * @param queuedBytes admitted and not yet committed
 * @param pinnedBytes held by readings and their cache, or gone from the store but kept alive by
 *     snapshots and subscribers' queues
 * @param stepP99Nanos the time that 99% of the steps of collection stayed under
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
