package dev.millrace.api.ingest;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A plug-in that decides which threads do the work of ingestion, and nothing else. The pipeline
 * hands out a task only when the task is safe to run, so a strategy need not order tasks or lock
 * around them.
 */
@ConsumerType
public interface IngestStrategy {
  /** The name by which users choose this strategy. */
  String name();

  /**
   * Called when the strategy becomes the active one.
   *
   * @param workers the most threads that it should use
   */
  TaskScheduler start(int workers);

  /** False if the strategy ignores the number of workers. */
  default boolean usesWorkers() {
    return true;
  }
}
