package dev.millrace.cli;

import com.sun.management.OperatingSystemMXBean;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.text.Units;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Where a hub keeps its data, and how much of it. */
final class StorageOptions {
  static final String DEFAULT_DIRECTORY = "./millrace-data";
  private static final long MIN_MEMORY = 64_000_000;
  private static final long MIN_DISK = 4_000_000;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "The directory of the journal and the tokens. Default: ${DEFAULT-VALUE}.")
  Path directory = Path.of(DEFAULT_DIRECTORY);

  @Option(names = "--no-journal", description = "Keep data in memory only.")
  boolean noJournal;

  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      description =
          "For the store and its queues, such as 2GB. Default: 25%%, of the machine's or the container's.")
  @Nullable String memoryLimit;

  @Option(
      names = "--disk-limit",
      paramLabel = "SIZE",
      converter = SizeConverter.class,
      description = "For the journal. Default: half of the free space.")
  @Nullable Long diskLimit;

  @Option(
      names = "--when-full",
      paramLabel = "wait|drop-oldest",
      description =
          "At the disk limit: hold writers back (the default), or delete the oldest data.")
  @Nullable String whenFull;

  @Option(
      names = "--segment-size",
      paramLabel = "SIZE",
      converter = SizeConverter.class,
      description = "Of the journal's files. Default: up to 256MiB, by both limits.")
  @Nullable Long segmentSize;

  @Option(
      names = "--retain",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description =
          "Delete a recording once it has had no data for this long, such as 30d, unless it is tagged keep=true. Default: keep everything.")
  @Nullable Duration retain;

  /** The configuration of retention. */
  Map<String, Object> retention(Function<String, ParameterException> misuse) {
    if (noJournal && retain != null) {
      throw misuse.apply("--retain does not go with --no-journal");
    }
    return Map.of("seconds", retain == null ? 0L : retain.toSeconds());
  }

  JournalSettings settings(
      @Nullable String forwardTo, Function<String, ParameterException> misuse) {
    if (noJournal && forwardTo != null) {
      throw misuse.apply("--forward-to sends the journal, so it does not go with --no-journal");
    }
    if (noJournal && (diskLimit != null || whenFull != null || segmentSize != null)) {
      throw misuse.apply(
          "--no-journal goes with none of --disk-limit, --when-full and --segment-size");
    } else if (diskLimit != null && diskLimit < MIN_DISK) {
      throw misuse.apply("--disk-limit must be at least " + Units.bytes(MIN_DISK));
    } else if (segmentSize != null
        && (segmentSize < 10_000 || (diskLimit != null && segmentSize > diskLimit / 8))) {
      throw misuse.apply("--segment-size must be from 10 kB to an eighth of the disk limit");
    }
    JournalSettings.WhenFull policy =
        Stream.of(JournalSettings.WhenFull.values())
            .filter(known -> whenFull == null || known.toString().equalsIgnoreCase(whenFull))
            .findFirst()
            .orElseThrow(
                () -> misuse.apply("--when-full is wait or drop-oldest, not '" + whenFull + "'"));
    return new JournalSettings(
        directory,
        diskLimit == null ? 0 : diskLimit,
        policy,
        segmentSize == null ? 0 : segmentSize,
        new MemoryBudget(memoryBytes(misuse)),
        forwardTo);
  }

  /** The start script reads the same option, to size the heap. */
  private long memoryBytes(Function<String, ParameterException> misuse) {
    long machine =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    long largest = MemoryBudget.largestOn(machine);
    if (largest < MIN_MEMORY) {
      throw misuse.apply(
          "this machine or container has %s of memory, and a hub needs %s: 1.5 times the least --memory-limit of %s, plus %s"
              .formatted(
                  Units.bytes(machine),
                  Units.bytes(MemoryBudget.processBytes(MIN_MEMORY)),
                  Units.bytes(MIN_MEMORY),
                  Units.bytes(MemoryBudget.PROCESS_BYTES)));
    }
    long bytes =
        memoryLimit == null ? MemoryBudget.defaultOn(machine) : parse(memoryLimit, machine, misuse);
    if (bytes < MIN_MEMORY || bytes > largest) {
      throw misuse.apply(
          "--memory-limit must be from %s to %s: the process takes up to 1.5 times its limit plus %s, and this machine or container has %s"
              .formatted(
                  Units.bytes(MIN_MEMORY),
                  Units.bytes(largest),
                  Units.bytes(MemoryBudget.PROCESS_BYTES),
                  Units.bytes(machine)));
    } else if (bytes > Runtime.getRuntime().maxMemory() / 5 * 4) {
      throw misuse.apply(
          "a memory limit of "
              + Units.bytes(bytes)
              + " does not fit in the Java heap of "
              + Units.bytes(Runtime.getRuntime().maxMemory())
              + "; lower --memory-limit, or take -Xmx out of MILLRACE_JAVA_OPTS");
    }
    return bytes;
  }

  private static long parse(
      String limit, long machine, Function<String, ParameterException> misuse) {
    try {
      return limit.matches("[0-9]+(\\.[0-9]+)?%")
          ? (long) (Double.parseDouble(limit.replace("%", "")) / 100 * (double) machine)
          : SizeConverter.parse(limit);
    } catch (CommandLine.TypeConversionException e) {
      throw misuse.apply(
          "--memory-limit is a size such as 2GB, or a share such as 25%, not '" + limit + "'");
    }
  }
}
