package dev.millrace.internal.hub;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.millrace.chunk.error.Limits;
import dev.millrace.internal.ingest.MemoryBudget;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * How many clients a hub takes, and how much memory their data may use before it enters the
 * pipeline.
 *
 * <p>Each kind of call has an allowance of its own, which is the number of such calls that may be
 * open at once. So writers that pile up behind a full disk never block a command.
 *
 * @param openFiles how many files and sockets the system lets the process open
 */
public record ClientLimits(MemoryBudget memory, long openFiles) {
  /** What a call does, which decides the allowance that it counts against. */
  public enum Kind {
    WRITER("writers"),
    UPLOAD("uploads"),
    READER("viewers, queries and exports"),
    COMMAND("commands");

    public final String plural;

    Kind(String plural) {
      this.plural = plural;
    }
  }

  /** The file handles that are set aside for the journal, the bundles and the console. */
  private static final int OWN_FILES = 256;

  private static final int COMMANDS = 128;

  public static ClientLimits of(MemoryBudget memory) {
    return new ClientLimits(
        memory,
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getMaxFileDescriptorCount()
            : Long.MAX_VALUE);
  }

  /** How many calls of a kind may be open at once. */
  public int calls(Kind kind) {
    return switch (kind) {
      // A writer has no thread. While it is held back, it costs one window of 64 KiB.
      case WRITER ->
          (int)
              Math.min(
                  clamp(memory.limit() / 256_000, 1024, 16_384),
                  Math.max(COMMANDS, openFiles - OWN_FILES - COMMANDS));
      case UPLOAD, READER -> clamp(memory.limit() / 2_000_000, 64, 2048);
      case COMMAND -> COMMANDS;
    };
  }

  /** Advice for the user when the allowance of this kind of call is used up. */
  public String remedy(Kind kind) {
    return kind == Kind.WRITER && calls(kind) >= openFiles - OWN_FILES - COMMANDS
        ? "a higher `ulimit -n` allows more"
        : new ClientLimits(new MemoryBudget(Long.MAX_VALUE), openFiles).calls(kind) > calls(kind)
            ? "a larger ‹memory-limit› allows more"
            : "try again when some have ended";
  }

  /**
   * How many connections may be open. It is more than the number of calls, so at the limit some
   * connection is idle and can be closed to make room.
   */
  public int connections() {
    int calls = Stream.of(Kind.values()).mapToInt(this::calls).sum();
    return (int) Math.min(calls + COMMANDS, Math.max(2 * COMMANDS, openFiles - OWN_FILES));
  }

  /** How many threads submit the writers' batches. */
  public int submitters() {
    return clamp(2L * Runtime.getRuntime().availableProcessors(), 4, 16);
  }

  /** The size at which a writer's batch is full. Each submitter may hold one. */
  public long batchBytes() {
    return Math.min(1 << 20, memory.queues() / 4 / submitters());
  }

  /** How many bytes of one reader's answer may wait to be sent. */
  public int unsentBytes() {
    return clamp(memory.limit() / 512, 128 << 10, 512 << 10);
  }

  /**
   * The size of a new query's batches. A query holds about four of them, so they shrink as more are
   * open.
   */
  public long answerBatchBytes(int openQueries) {
    return clamp(memory.limit() / 64 / Math.max(1, openQueries), 64 << 10, 2 << 20);
  }

  /**
   * The memory that busy senders share for larger HTTP/2 windows, beyond the 64 KiB that each
   * sender always has.
   */
  public long windowBytes() {
    return memory.queues() / 4;
  }

  /** The memory for large messages that are still arriving. */
  public long largeMessageBytes() {
    return memory.queues() / 4;
  }

  /** Says why a message is too large, and what would make the hub take it. */
  public String tooLarge(String measure, long size) {
    String remedy =
        size < 0 || size > Limits.MESSAGE_BYTES
            ? "no memory limit raises that above 1 GiB, so log it in smaller pieces"
            : "it needs a ‹memory-limit› of "
                + (MemoryBudget.limitForMessage(size) + 999_999) / 1_000_000
                + "MB or more";
    return String.format(
        Locale.ROOT,
        "%s is %,d bytes, and this hub takes at most %,d in one message; %s",
        measure,
        size,
        memory.message(),
        remedy);
  }

  private static int clamp(long value, int least, int most) {
    return (int) Math.max(least, Math.min(most, value));
  }
}
