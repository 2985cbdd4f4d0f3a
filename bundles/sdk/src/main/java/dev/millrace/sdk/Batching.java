package dev.millrace.sdk;

/**
 * When rows leave.
 *
 * @param bytes of one entity
 * @param rows of one entity
 * @param maxOpenBytes of all entities together
 */
record Batching(long tickNanos, long bytes, long rows, int maxRowsIfUnsorted, long maxOpenBytes) {}
