package dev.millrace.internal.journal;

import dev.millrace.api.store.StoreId;

/**
 * How many rows and chunks of a store were written to disk, static ones that have lost included.
 */
public record StoreSummary(StoreId id, long rows, long chunks) {}
