package dev.millrace.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.HubFullException;
import dev.millrace.internal.ingest.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClientRegistryTest {
  private final List<String> logged = new ArrayList<>();
  private final ClientLimits limits = new ClientLimits(new MemoryBudget(64_000_000), 600);
  private final ClientRegistry clients = new ClientRegistry(limits, new HubLog(logged::add));

  @Test
  void writersAtTheirLimitKeepNoCommandOut() {
    List<Clients.Client> writers =
        Stream.generate(() -> clients.admit(ClientLimits.Kind.WRITER, null))
            .limit(limits.calls(ClientLimits.Kind.WRITER))
            .toList();

    assertThatThrownBy(() -> clients.admit(ClientLimits.Kind.WRITER, null))
        .isInstanceOf(HubFullException.class);
    assertThat(clients.problem()).contains("new writers are refused");
    assertThat(clients.refusedClients()).isEqualTo(1);
    clients.admit(ClientLimits.Kind.COMMAND, null).close();

    writers.get(0).close();
    assertThat(clients.problem()).isNull();
  }

  @Test
  void closingAClientTwiceFreesOnePlace() {
    Clients.Client reader = clients.admit(ClientLimits.Kind.READER, null);
    reader.close();
    reader.close();
    IntStream.range(0, limits.calls(ClientLimits.Kind.READER))
        .forEach(unused -> clients.admit(ClientLimits.Kind.READER, null));
    assertThatThrownBy(() -> clients.admit(ClientLimits.Kind.READER, null))
        .isInstanceOf(HubFullException.class);
  }

  @Test
  void clientsCannotFloodTheLog() {
    IntStream.range(0, 1000).forEach(unused -> clients.warn("x".repeat(5000)));
    assertThat(logged).hasSize(30).allSatisfy(line -> assertThat(line).hasSizeLessThan(1010));
  }
}
