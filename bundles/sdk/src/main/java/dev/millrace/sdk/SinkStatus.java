package dev.millrace.sdk;

import org.jspecify.annotations.Nullable;

/**
 * How one of a recording's sinks stands.
 *
 * @param name its URL or path
 * @param pendingBytes batched for it, and not yet confirmed
 * @param droppedRows rows that it was never given, for lack of room, or because it failed or was
 *     closed
 * @param refusedMessages messages that it got, and would not take
 * @param problem the last thing that went wrong; null if nothing has
 */
public record SinkStatus(
    String name,
    State state,
    long pendingBytes,
    long confirmedRows,
    long droppedRows,
    long refusedMessages,
    @Nullable String problem) {
  /** Whether it takes data. */
  public enum State {
    /** It has never been reached, and is being tried. */
    CONNECTING,
    CONNECTED,
    /** It was lost, and is being tried again. */
    RECONNECTING,
    /** It takes no more, as when a file's disk is full. */
    FAILED,
    CLOSED
  }
}
