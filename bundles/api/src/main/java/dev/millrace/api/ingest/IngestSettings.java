package dev.millrace.api.ingest;

/**
 * How the pipeline runs.
 *
 * @param strategy the name of the strategy to use
 * @param workers the threads that the strategy may use
 * @param queueMessages the most messages that may be submitted and not yet committed
 * @param queueBytes the same bound in bytes
 */
public record IngestSettings(String strategy, int workers, int queueMessages, long queueBytes) {
  public static final int MAX_WORKERS = 1024;

  public IngestSettings {
    if (workers < 1 || workers > MAX_WORKERS) {
      throw new IllegalArgumentException(
          "workers must be from 1 to " + MAX_WORKERS + ", not " + workers);
    }
    if (queueMessages < 1 || queueBytes < 1) {
      throw new IllegalArgumentException("the queue's capacity must be at least 1");
    }
  }

  /** Partitioned, with a worker per core, and a queue that keeps them all busy. */
  public static IngestSettings defaults() {
    int cores = Math.min(Runtime.getRuntime().availableProcessors(), MAX_WORKERS);
    long bytes = Math.min(Math.max(cores, 2) * (8L << 20), Runtime.getRuntime().maxMemory() / 16);
    return new IngestSettings("partitioned", cores, Math.max(cores, 2) * 1000, bytes);
  }

  public IngestSettings withStrategy(String name) {
    return new IngestSettings(name, workers, queueMessages, queueBytes);
  }

  public IngestSettings withWorkers(int count) {
    return new IngestSettings(strategy, count, queueMessages, queueBytes);
  }

  public IngestSettings withQueueMessages(int messages) {
    return new IngestSettings(strategy, workers, messages, queueBytes);
  }

  /** With a queue of at most so many bytes. */
  public IngestSettings withQueueBytesUpTo(long bytes) {
    return new IngestSettings(strategy, workers, queueMessages, Math.min(queueBytes, bytes));
  }
}
