package dev.millrace.hub.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.transport.JsonCodec;

/**
 * Converts a hub's status to the JSON that commands print. The names and units on the wire are
 * private, and differ from the documented ones.
 */
final class PublicJson {
  private PublicJson() {}

  static String of(HubStatus answer) {
    ObjectNode status = JsonCodec.tree(answer);
    inSeconds(status, "latency_p50", "latency_p50");
    inSeconds(status, "latency_p99", "latency_p99");
    inSeconds(status.withObjectProperty("ingest"), "stalled", "stalled");
    inSeconds(status.withObjectProperty("memory"), "step_p99", "collection_step_p99");
    rename(status.withObjectProperty("memory"), "steps", "collection_steps");
    rename(status, "skipped_rows", "viewer_skipped_rows");
    return status.toString();
  }

  private static void rename(ObjectNode json, String from, String to) {
    json.set(to, json.remove(from));
  }

  private static void inSeconds(ObjectNode json, String from, String to) {
    json.put(to + "_seconds", json.remove(from + "_nanos").asDouble() / 1e9);
  }
}
