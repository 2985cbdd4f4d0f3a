package dev.millrace.sdk;

/**
 * What a logging call does when the data that the sinks have not confirmed reaches {@link
 * RecordingBuilder#maxBytesInFlight}.
 */
public enum WhenFull {
  /**
   * The call waits for room. If the thread is interrupted, the wait ends and that call's rows are
   * dropped. See also {@link RecordingBuilder#patience}.
   */
  WAIT,
  /**
   * The call never waits. The oldest rows that are not static are dropped, and counted in {@link
   * SinkStatus#droppedRows}.
   */
  DROP_OLDEST
}
