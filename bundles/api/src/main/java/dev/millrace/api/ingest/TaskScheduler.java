package dev.millrace.api.ingest;

import org.osgi.annotation.versioning.ConsumerType;

/** A running {@link IngestStrategy}. */
@ConsumerType
public interface TaskScheduler extends AutoCloseable {
  /**
   * Sees to it that a task is run, here or on another thread. Called from any thread, and from
   * within running tasks. The pipeline bounds how many tasks there are.
   */
  void schedule(IngestTask task);

  /**
   * Lets its threads end, without waiting for them or interrupting them. Tasks that have not begun
   * may be forgotten, and so may any that still arrive: the next strategy gets them.
   */
  @Override
  void close();
}
