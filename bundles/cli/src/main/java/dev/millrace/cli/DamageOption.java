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
  /** This many damaged messages get a warning each. Further ones are only counted. */
  private static final int MAX_REPORTED = 20;

  @Option(
      names = "--continue-on-error",
      description =
          "Skip damaged messages and the bad rows of a table, and report how many were"
              + " skipped. By default the command stops at the first.")
  boolean continueOnError;

  private long messages;
  private long bytes;
  private long rows;
  private long reported;

  /**
   * The problems reported so far. A damaged chunk that is read through a footer may be loaded
   * several times, and must count once.
   */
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

  /**
   * Returns the statistics with everything that was skipped so far, including damage that was met
   * outside the ingestion pipeline.
   */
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

  /** Prints the total loss, if anything was skipped since the last call. */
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
