package dev.millrace.itests.tentimes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.hub.client.GrpcHubClient;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.itests.HubProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A hub with many tokens. It gets as many calls as it has tokens, so a call must not scan them. */
public final class TokenJob {
  private TokenJob() {}

  public static void run(Meter meter, int tokens) throws Exception {
    Path directory = meter.file("data");
    HubProcess.newToken(directory, "first", "read");
    Path file = directory.resolve("tokens.json");
    JsonNode content = Meter.JSON.readTree(Files.readString(file));
    ArrayNode entries = content.withArray("tokens");
    while (entries.size() < tokens - 1) {
      ObjectNode entry = entries.get(0).deepCopy();
      entries.add(
          entry.put("name", "robot-" + entries.size()).put("id", UUID.randomUUID().toString()));
    }
    Files.writeString(file, content.toString());

    String place = "--data-dir=" + directory;
    String token =
        meter.command("`token create`", "token", "create", "last", "--role=read", place).strip();
    assertThat(meter.command("`token list`", "token", "list", place).lines())
        .filteredOn(line -> line.contains("valid"))
        .hasSize(tokens);

    HubProcess hub = meter.serve("data", "--trust", "none");
    hub.awaitQuiet();
    try (HubClient client = new GrpcHubClient(hub.url, null, token)) {
      meter.measure(
          "A signed call for each token",
          () -> {
            for (int call = 0; call < tokens; call++) {
              assertThat(client.stores()).isEmpty();
            }
          });
      meter.measure(
          "`token revoke` on a running hub",
          () -> {
            meter.run("token", "revoke", "last", place);
            assertThatThrownBy(client::stores).hasMessageContaining("was revoked");
          });
    }
  }
}
