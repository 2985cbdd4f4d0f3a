package dev.millrace.sdk;

/**
 * The thresholds at which the {@link Batcher} sends rows.
 *
 * @param tickNanos the longest that a row waits
 * @param bytes the size of one entity's waiting rows
 * @param rows the number of one entity's waiting rows
 * @param maxRowsIfUnsorted the most rows in a chunk whose times are out of order
 * @param maxOpenBytes the size of all entities' waiting rows together
 */
record Batching(long tickNanos, long bytes, long rows, int maxRowsIfUnsorted, long maxOpenBytes) {}
