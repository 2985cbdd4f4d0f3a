package dev.millrace.api.store;

import java.util.List;

/**
 * What a commit did.
 *
 * @param rows the rows of which at least one cell was stored
 * @param droppedCells the cells that were not stored, because they were repeats, or static cells
 *     older than the stored value
 * @param events the commit's changes, in order for each entity
 * @param eventBytes the approximate heap that the events keep alive
 */
public record CommitReport(
    long rows, long droppedCells, List<StoreEvent> events, long eventBytes) {}
