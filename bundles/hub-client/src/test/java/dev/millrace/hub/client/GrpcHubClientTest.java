package dev.millrace.hub.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.grpc.Port;
import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.grpc.ThreadedCall;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.internal.transport.Methods;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GrpcHubClientTest {
  @Test
  void aChangeCarriesItsTokenAndAQuestionCarriesNone() throws Exception {
    List<String> tokens = new CopyOnWriteArrayList<>();
    Protocol hub =
        () ->
            Stream.of(Methods.DROP, Methods.STORES)
                .map(
                    method ->
                        new Protocol.Route(
                            method,
                            Role.READ,
                            ClientLimits.Kind.COMMAND,
                            start ->
                                new ThreadedCall(start) {
                                  @Override
                                  protected void serve() throws InterruptedException {
                                    tokens.add(
                                        String.valueOf(start.headers().get(Methods.AUTHORIZATION)));
                                    byte[] request = request();
                                    reply(
                                        method.equals(Methods.DROP)
                                            ? request
                                            : JsonCodec.write(List.of()));
                                  }
                                }))
                .toList();
    try (Port port = new Port(hub);
        HubClient client = new GrpcHubClient(port.url(), null, null)) {
      assertThat(client.drop("fleet/läuft", "secret")).isEqualTo("fleet/läuft");
      assertThat(client.stores()).isEmpty();
    }
    assertThat(tokens).containsExactly("Bearer secret", "null");
  }

  @Test
  void aHubThatIsGoneIsNamed() {
    Port port = new Port();
    port.close();
    try (HubClient client = new GrpcHubClient(port.url(), null, null)) {
      assertThatThrownBy(client::status)
          .isInstanceOf(HubException.class)
          .hasMessageContaining(port.url());
    }
  }
}
