package dev.millrace.cli;

import dev.millrace.internal.text.Units;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The memory limit of a command that can work on more data than fits. {@code bin/millrace} reads
 * the same option, to size the heap.
 */
final class MemoryOption {
  private static final long LEAST = 32_000_000;

  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      converter = SizeConverter.class,
      description =
          "How much memory the command may use for data, such as 2GB. Data that does not"
              + " fit goes to temporary files in TMPDIR. Default: about half of the machine's"
              + " memory.")
  @Nullable Long limit;

  long bytes(Loader loader) {
    if (limit != null && limit < LEAST) {
      throw loader.misuse("--memory-limit must be at least " + Units.bytes(LEAST));
    }
    return Math.min(
        limit != null ? limit : Long.MAX_VALUE, Runtime.getRuntime().maxMemory() / 4 * 3);
  }
}
