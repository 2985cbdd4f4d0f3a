package dev.millrace.sdk;

import org.jspecify.annotations.Nullable;

/**
 * The state and counters of one sink, which is a server, file or store that a recording sends to.
 *
 * @param name the sink's URL or path
 * @param pendingBytes the size of the batches that the sink has not confirmed yet
 * @param confirmedRows the rows that the sink has answered for, including those in refused messages
 * @param droppedRows the rows that were given up, for lack of room, or because the sink failed or
 *     was closed
 * @param refusedMessages the messages that the sink would not accept
 * @param problem the last thing that went wrong, or null if nothing has
 */
public record SinkStatus(
    String name,
    State state,
    long pendingBytes,
    long confirmedRows,
    long droppedRows,
    long refusedMessages,
    @Nullable String problem) {
  /** Whether the sink accepts data. */
  public enum State {
    /** The sink has not been reached yet. The SDK keeps trying. */
    CONNECTING,
    CONNECTED,
    /** The connection was lost. The SDK keeps trying to restore it. */
    RECONNECTING,
    /** The sink has failed for good, for example because a file's disk is full. */
    FAILED,
    CLOSED
  }
}
