package dev.millrace.internal.journal;

import dev.millrace.api.store.StoreId;

/**
 * How much of a store is on disk. A row that was written twice counts twice, until it is compacted.
 */
public record StoreSummary(StoreId id, long rows, long chunks) {}
