package dev.millrace.sdk;

/** What a call does when the sinks are too far behind. */
public enum WhenFull {
  /** It waits for room, and nothing is lost. An interrupt ends the wait, and drops that row. */
  WAIT,
  /** It never waits. The oldest temporal data is dropped, and counted. */
  DROP_OLDEST
}
