package dev.millrace.api.ingest;

import org.osgi.annotation.versioning.ConsumerType;

/** A running {@link IngestStrategy}. */
@ConsumerType
public interface TaskScheduler extends AutoCloseable {
  /**
   * Arranges for a task to run, on the calling thread or on another. Any thread may call this, and
   * so may a running task. The pipeline limits the number of tasks, so the scheduler's queue needs
   * no limit.
   */
  void schedule(IngestTask task);

  /**
   * Lets the scheduler's threads end, without waiting for them or interrupting them. The scheduler
   * may discard tasks that have not begun, and any that arrive later, because the pipeline gives
   * those to the next strategy.
   */
  @Override
  void close();
}
