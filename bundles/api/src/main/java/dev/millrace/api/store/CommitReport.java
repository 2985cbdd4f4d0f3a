package dev.millrace.api.store;

/**
 * What commits did.
 *
 * @param rows the rows that had a cell stored
 * @param droppedCells cells that were stored already, and static cells that lost on arrival
 */
public record CommitReport(long rows, long droppedCells) {}
