package dev.millrace.api.ingest;

/**
 * Running totals of what was committed.
 *
 * @param messages the messages that were accepted, including those that are not chunks
 * @param bytes the approximate size of all messages, uncompressed
 * @param rows the rows of which at least one cell was stored
 * @param droppedCells the cells that were not stored, because they were repeats, or static cells
 *     older than the stored value
 * @param refusedMessages the damaged messages, where a stretch of unreadable bytes counts as one
 * @param refusedBytes the bytes of input that the damaged messages took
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
