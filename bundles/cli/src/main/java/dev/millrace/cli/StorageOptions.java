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
      description =
          "The directory for the journal, which is the hub's copy of all data on disk, and"
              + " for its tokens. It is created if it is missing. Default: ${DEFAULT-VALUE}.")
  Path directory = Path.of(DEFAULT_DIRECTORY);

  @Option(
      names = "--no-journal",
      description =
          "Keep data in memory only. The oldest rows are then lost when memory is full, and"
              + " all data is lost when the hub stops.")
  boolean noJournal;

  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      description =
          "The memory for recent rows, queues and queries, as a size such as 2GB or as a"
              + " share of the machine's or container's memory. When it is full, the oldest rows"
              + " are removed from memory and stay in the journal. The whole process takes up to"
              + " 1.5 times this limit plus 250 MB. It must be at least 64MB. Default: 25%%.")
  @Nullable String memoryLimit;

  @Option(
      names = "--disk-limit",
      paramLabel = "SIZE",
      converter = SizeConverter.class,
      description =
          "The most disk space that the journal may take, such as 100GB. --when-full says"
              + " what happens at the limit. Default: half of the free space.")
  @Nullable Long diskLimit;

  @Option(
      names = "--when-full",
      paramLabel = "wait|drop-oldest",
      description =
          "What the hub does near its disk limit. `wait` deletes nothing, and makes writers"
              + " wait, which blocks rr.log. `drop-oldest` deletes the oldest data from 75%% of"
              + " the limit on, except in recordings that are tagged keep=true. Default: wait.")
  @Nullable String whenFull;

  @Option(
      names = "--segment-size",
      paramLabel = "SIZE",
      converter = SizeConverter.class,
      description =
          "The size at which the hub closes a file of the journal and begins the next."
              + " Default: the smallest of 256MiB, 1/16 of the disk limit and 1/4 of the memory"
              + " limit.")
  @Nullable Long segmentSize;

  @Option(
      names = "--retain",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description =
          "Delete a recording once it has received no data for this long, unless it is"
              + " tagged keep=true. Give a number with the unit s, min, h, d, w or y, such as"
              + " 30d. Default: recordings are kept forever.")
  @Nullable Duration retain;

  /** The configuration of retention. */
  Map<String, Object> retention(Function<String, ParameterException> misuse) {
    if (noJournal && retain != null) {
      throw misuse.apply("--retain cannot be used with --no-journal");
    }
    return Map.of("seconds", retain == null ? 0L : retain.toSeconds());
  }

  JournalSettings settings(boolean forwarded, Function<String, ParameterException> misuse) {
    if (noJournal && forwarded) {
      throw misuse.apply("--forward-to sends the journal, so it cannot be used with --no-journal");
    }
    if (noJournal && (diskLimit != null || whenFull != null || segmentSize != null)) {
      throw misuse.apply(
          "--no-journal cannot be used with --disk-limit, --when-full or --segment-size");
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
                () ->
                    misuse.apply(
                        "--when-full must be wait or drop-oldest, not '" + whenFull + "'"));
    return new JournalSettings(
        directory,
        diskLimit == null ? 0 : diskLimit,
        policy,
        segmentSize == null ? 0 : segmentSize,
        new MemoryBudget(memoryBytes(misuse)),
        forwarded);
  }

  /** The start script reads the same option, to size the heap. */
  private long memoryBytes(Function<String, ParameterException> misuse) {
    long machine =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    long largest = MemoryBudget.largestOn(machine);
    if (largest < MIN_MEMORY) {
      throw misuse.apply(
          "this machine or container has %s of memory, and a hub needs %s: 1.5 times the smallest --memory-limit of %s, plus %s"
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
          "--memory-limit must be a size such as 2GB, or a share such as 25%, not '" + limit + "'");
    }
  }
}
