package dev.millrace.internal.bench;

import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.internal.text.Units;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One way to run the pipeline: a strategy with its settings, and some subscribers. */
public record Setup(IngestSettings settings, boolean usesWorkers, List<String> subscribers) {
  public Setup with(List<String> others) {
    return new Setup(settings, usesWorkers, others);
  }

  /** Null if the strategy takes no notice of the number. */
  public @Nullable Integer workers() {
    return usesWorkers ? settings.workers() : null;
  }

  public String label() {
    return settings.strategy()
        + (usesWorkers ? ", " + Units.count(settings.workers(), "worker") : "")
        + ", queue "
        + Units.count(settings.queueMessages());
  }

  public String subscribersLabel() {
    return String.join(" + ", subscribers);
  }
}
