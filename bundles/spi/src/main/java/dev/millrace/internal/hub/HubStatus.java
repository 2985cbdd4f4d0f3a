package dev.millrace.internal.hub;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.internal.ingest.MemoryStats;
import dev.millrace.internal.journal.JournalStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hub's current state. The counts run from the hub's start, or from when its store was last
 * replaced.
 *
 * @param latencyP99Nanos from a message's arrival until it could be queried, over the last ten
 *     seconds
 * @param journal null if the hub has no journal
 * @param forwarding null unless the hub forwards to another hub
 * @param problem why the hub is unhealthy; null if it is healthy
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
   * @param role "writer", "viewer", "export", "upload", "query" or "catalog"
   * @param messages how many messages the client has sent or received
   */
  public record Client(
      String address, String role, long messages, long refusedMessages, long skippedRows) {}
}
