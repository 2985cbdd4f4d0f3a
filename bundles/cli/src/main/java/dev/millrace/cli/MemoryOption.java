package dev.millrace.cli;

import dev.millrace.internal.text.Units;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The memory of a command that can work on more than fits. {@code bin/millrace} sizes the heap by
 * it.
 */
final class MemoryOption {
  private static final long LEAST = 32_000_000;

  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      converter = SizeConverter.class,
      description =
          "Such as 2GB. What does not fit goes to temporary files, in TMPDIR. Default: about half of the machine's memory.")
  @Nullable Long limit;

  long bytes(Loader loader) {
    if (limit != null && limit < LEAST) {
      throw loader.misuse("--memory-limit must be at least " + Units.bytes(LEAST));
    }
    return Math.min(
        limit != null ? limit : Long.MAX_VALUE, Runtime.getRuntime().maxMemory() / 4 * 3);
  }
}
