package dev.millrace.internal.hub;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.internal.ingest.MemoryStats;
import dev.millrace.internal.journal.JournalStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a hub stands. Counts are since its start, or since its store was last replaced.
 *
 * @param latencyP99Nanos from a message's arrival until it could be queried, over the last ten
 *     seconds
 * @param journal null if it has none
 * @param forwarding null unless it forwards to another hub
 * @param problem why it is unhealthy; null if it is well
 * @param refusedClients the calls and connections that it has turned away
 * @param skippedRows rows that left memory before a viewer had read them, over all viewers so far
 * @param recentProblems the last lines of its log
 */
public record HubStatus(
    long uptimeSeconds,
    String strategy,
    IngestStats ingest,
    long latencyP50Nanos,
    long latencyP99Nanos,
    MemoryStats memory,
    @Nullable JournalStats journal,
    Forwarding.@Nullable Status forwarding,
    @Nullable String problem,
    List<Client> clients,
    long refusedClients,
    long skippedRows,
    List<String> recentProblems) {
  /**
   * A call that is open.
   *
   * @param role "writer", "viewer", "export", "upload" or "query"
   * @param messages those that it has sent, or been sent
   */
  public record Client(
      String address, String role, long messages, long refusedMessages, long skippedRows) {}
}
