package dev.millrace.api.store;

import java.util.List;

/**
 * What a commit did.
 *
 * @param rows the rows that had a cell stored
 * @param droppedCells cells that were stored already, and static cells that lost on arrival
 * @param events its changes, in order for each entity
 * @param eventBytes about the heap that the events keep alive
 */
public record CommitReport(
    long rows, long droppedCells, List<StoreEvent> events, long eventBytes) {}
