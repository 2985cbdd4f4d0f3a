package dev.millrace.api.ingest;

/**
 * The settings of the ingestion pipeline.
 *
 * @param strategy the name of the {@link IngestStrategy} to use
 * @param workers the number of threads that the strategy may use
 * @param queueMessages the most messages that may be submitted and not yet committed
 * @param queueBytes the most bytes that those messages may take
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

  /**
   * The {@code partitioned} strategy with one worker per core, and a queue that is large enough to
   * keep all workers busy.
   */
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

  /** Returns a copy whose queue holds at most {@code bytes}. A smaller limit stays as it is. */
  public IngestSettings withQueueBytesUpTo(long bytes) {
    return new IngestSettings(strategy, workers, queueMessages, Math.min(queueBytes, bytes));
  }
}
