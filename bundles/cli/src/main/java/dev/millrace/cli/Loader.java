package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.cli.output.Progress;
import dev.millrace.cli.output.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of every command that fills the store, and the filling. */
final class Loader {
  /** What loading took. */
  record Report(
      IngestStats stats, IngestSettings settings, long inputBytes, int warnings, double seconds) {}

  @Option(
      names = "--strategy",
      paramLabel = "NAME",
      description =
          "Who does the work: partitioned (the default; a pool of workers) or inline (no threads).")
  @Nullable String strategy;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "Threads for the strategy. Default: one per core.")
  @Nullable Integer workers;

  @Option(
      names = "--queue-capacity",
      paramLabel = "N",
      description = "Messages that may be read and not yet stored. Default: 500 per core.")
  @Nullable Integer queueCapacity;

  @Mixin DamageOption damage = new DamageOption();

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec spec;

  private final AtomicLong bytesRead = new AtomicLong();
  private int warnings;

  /** An error of usage in the command that has these options. */
  ParameterException misuse(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }

  /** Ingests the files one after the other, so that the later one's store info counts. */
  Report load(List<Path> files, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    IngestSettings settings = settings(services.ingestor());
    services.ingestor().configure(settings);
    DamagePolicy policy = damage.policy(terminal);
    IngestStats stats = IngestStats.NONE;
    long start = System.nanoTime();
    Progress progress =
        new Progress(
            terminal, totalBytes(files), bytesRead::get, () -> services.metrics().totals().rows());
    try (progress) {
      for (Path file : files) {
        try (ByteSource bytes = new Counted(Inputs.open(file))) {
          MessageSource source =
              services
                  .format()
                  .open(
                      bytes,
                      warning -> {
                        warnings++;
                        terminal.warn(String.valueOf(warning.getMessage()));
                      });
          stats = stats.plus(services.ingestor().ingest(source, policy));
        }
      }
    }
    damage.reportLoss(terminal);
    return new Report(
        stats, settings, bytesRead.get(), warnings, (System.nanoTime() - start) / 1e9);
  }

  private IngestSettings settings(Ingestor ingestor) {
    IngestSettings settings = ingestor.settings();
    if (strategy != null && !ingestor.strategies().contains(strategy)) {
      throw misuse(
          "unknown strategy '"
              + strategy
              + "'; the strategies are: "
              + String.join(", ", ingestor.strategies()));
    }
    try {
      settings = strategy == null ? settings : settings.withStrategy(strategy);
      settings = workers == null ? settings : settings.withWorkers(workers);
      return queueCapacity == null ? settings : settings.withQueueMessages(queueCapacity);
    } catch (IllegalArgumentException e) {
      throw misuse(String.valueOf(e.getMessage()));
    }
  }

  /** Zero if any is a stream. A file that cannot be opened fails here, before any is read. */
  private static long totalBytes(List<Path> files) throws IOException {
    long total = 0;
    boolean known = true;
    for (Path file : files) {
      if (Inputs.isStandardStream(file) || (Files.exists(file) && !Files.isRegularFile(file))) {
        known = false;
      } else {
        try (ByteSource bytes = ByteSource.of(file)) {
          total += bytes.size();
        }
      }
    }
    return known ? total : 0;
  }

  private final class Counted implements ByteSource {
    private final ByteSource source;

    Counted(ByteSource source) {
      this.source = source;
    }

    @Override
    public String name() {
      return source.name();
    }

    @Override
    public long size() throws IOException {
      return source.size();
    }

    @Override
    public int read(long position, byte[] target, int at, int length) throws IOException {
      int count = source.read(position, target, at, length);
      bytesRead.addAndGet(Math.max(count, 0));
      return count;
    }

    @Override
    public boolean isReady() throws IOException {
      return source.isReady();
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }
}
