package dev.millrace.protocol.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.read.Recordings;
import dev.millrace.grpc.Port;
import dev.millrace.hub.client.GrpcHubClient;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.HubTables;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdminProtocolTest {
  private final List<String> changes = new CopyOnWriteArrayList<>();
  private final Port.Answer change =
      arguments -> {
        changes.add(Arrays.toString(arguments));
        return arguments[0] instanceof List<?> ? Map.of("f", 1) : arguments[arguments.length - 1];
      };
  private final Port port =
      new Port(
          new AdminProtocol(
              Port.standIn(Hub.class, Map.of()),
              Port.standIn(
                  HubAdmin.class,
                  Map.of(
                      "stores",
                      arguments -> List.of(),
                      "setStrategy",
                      change,
                      "setSubscriber",
                      change,
                      "drop",
                      change)),
              Port.standIn(HubTables.class, Map.of("drop", change)),
              Port.standIn(Recordings.class, Map.of())));
  private final HubClient client = new GrpcHubClient(port.url(), null, null);

  @AfterEach
  void close() {
    client.close();
    port.close();
  }

  private List<ThrowingCallable> everyChange(String token) {
    return List.of(
        () -> client.setStrategy("a", token),
        () -> client.setSubscriber("b", true, token),
        () -> client.setSubscriber("c", false, token),
        () -> client.drop("d", token),
        () -> client.dropTable("e", token),
        () -> client.drop(List.of("f"), List.of("/g"), token));
  }

  @Test
  void eachChangeReachesItsService() throws Throwable {
    for (ThrowingCallable call : everyChange("right")) {
      call.call();
    }
    assertThat(changes)
        .containsExactly("[a]", "[b, true]", "[c, false]", "[d]", "[e]", "[[f], [/g]]");
  }

  @Test
  void aWrongTokenMayListButChangesNothing() throws Exception {
    everyChange("wrong")
        .forEach(
            call ->
                assertThatThrownBy(call)
                    .isInstanceOf(HubException.class)
                    .hasMessageContaining("token"));
    assertThat(changes).isEmpty();
    assertThat(client.stores()).isEmpty();
  }
}
