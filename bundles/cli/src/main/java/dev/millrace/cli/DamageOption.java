package dev.millrace.cli;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.store.InputException;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.text.Units;
import java.util.HashSet;
import java.util.Set;
import picocli.CommandLine.Option;

/** Whether a command goes on past damaged messages. */
final class DamageOption {
  /** After so many, damaged messages are only counted. */
  private static final int MAX_REPORTED = 20;

  @Option(
      names = "--continue-on-error",
      description =
          "Skip damaged messages and a table's bad rows, and count them, instead of stopping at the first.")
  boolean continueOnError;

  private long messages;
  private long bytes;
  private long rows;
  private long reported;

  /** A chunk that is read through a footer may be loaded more than once. */
  private final Set<String> seen = new HashSet<>();

  DamagePolicy policy(Terminal terminal) {
    return continueOnError
        ? DamagePolicy.skip(problem -> count(problem, terminal))
        : DamagePolicy.STOP;
  }

  private synchronized void count(InputException problem, Terminal terminal) {
    if (!problem.isInRow() && !seen.add(String.valueOf(problem.getMessage()))) {
      return;
    }
    bytes += problem.lostBytes();
    rows += problem.isInRow() ? 1 : 0;
    if (++messages <= MAX_REPORTED) {
      terminal.warn(
          problem.getMessage()
              + "; skipped "
              + (problem.isInRow() ? "the row" : Units.count(problem.lostBytes(), "byte")));
    }
  }

  /** The totals with all that was skipped so far, including what no ingestion has seen. */
  synchronized IngestStats including(IngestStats stats) {
    return stats.plus(
        new IngestStats(
            0,
            0,
            0,
            0,
            Math.max(0, messages - stats.refusedMessages()),
            Math.max(0, bytes - stats.refusedBytes()),
            0));
  }

  /** Sums up, if more was lost since the last time. */
  synchronized void reportLoss(Terminal terminal) {
    if (messages > reported) {
      reported = messages;
      if (rows > 0) {
        terminal.warn("skipped " + Units.count(rows, "bad row") + " in all");
      }
      if (messages > rows) {
        terminal.warn(
            "lost "
                + Units.count(messages - rows, "damaged message")
                + ", "
                + Units.count(bytes, "byte")
                + " in all");
      }
    }
  }
}
