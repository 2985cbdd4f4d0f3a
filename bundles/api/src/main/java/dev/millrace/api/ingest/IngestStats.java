package dev.millrace.api.ingest;

/**
 * Running totals of what was committed.
 *
 * @param messages those that were accepted, commands included
 * @param bytes about the size of all messages, unpacked
 * @param rows the rows that had a cell stored
 * @param droppedCells cells that were stored already, and static cells that lost on arrival
 * @param refusedMessages damaged messages, where a run of unreadable bytes counts as one
 * @param refusedBytes the input that they took
 * @param stalledNanos how long at least one source waited for room in the queue
 */
public record IngestStats(
    long messages,
    long bytes,
    long rows,
    long droppedCells,
    long refusedMessages,
    long refusedBytes,
    long stalledNanos) {
  public static final IngestStats NONE = new IngestStats(0, 0, 0, 0, 0, 0, 0);

  public IngestStats plus(IngestStats more) {
    return new IngestStats(
        messages + more.messages,
        bytes + more.bytes,
        rows + more.rows,
        droppedCells + more.droppedCells,
        refusedMessages + more.refusedMessages,
        refusedBytes + more.refusedBytes,
        stalledNanos + more.stalledNanos);
  }
}
