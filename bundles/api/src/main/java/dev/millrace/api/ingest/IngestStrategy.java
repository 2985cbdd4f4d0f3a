package dev.millrace.api.ingest;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A service that decides which thread does ingestion's work, and nothing else. The pipeline hands
 * out a task only when it is safe to run, so a strategy needs no ordering and no locks of its own.
 */
@ConsumerType
public interface IngestStrategy {
  /** What users call it. */
  String name();

  /**
   * Called when the strategy becomes the active one.
   *
   * @param workers the most threads that it should use
   */
  TaskScheduler start(int workers);

  /** False if the number of workers makes no difference to it. */
  default boolean usesWorkers() {
    return true;
  }
}
