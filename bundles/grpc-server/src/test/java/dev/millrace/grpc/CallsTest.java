package dev.millrace.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.fixtures.Await;
import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.grpc.ThreadedCall;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.transport.Connections;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.internal.transport.Methods;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CallsTest {
  private final Protocol echo = echoOn(Methods.WRITE);
  private final Protocol other = echoOn(Methods.PUT);
  private final Port port = new Port(echo, other);
  private final ManagedChannel channel = Connections.to(HubUrl.parse(port.url()), null).build();

  private static Protocol echoOn(MethodDescriptor<InputStream, InputStream> method) {
    return () ->
        List.of(
            new Protocol.Route(
                method,
                Role.READ,
                ClientLimits.Kind.COMMAND,
                start ->
                    new ThreadedCall(start) {
                      @Override
                      protected void serve() throws InterruptedException {
                        reply(request());
                      }
                    }));
  }

  private Exchange start(MethodDescriptor<InputStream, InputStream> method) {
    return new Exchange(port.url(), channel.newCall(method, CallOptions.DEFAULT), new Metadata());
  }

  private byte[] ask(MethodDescriptor<InputStream, InputStream> method)
      throws InterruptedException {
    try (Exchange exchange = start(method)) {
      exchange.sendOnly(new byte[] {7});
      return exchange.answer();
    }
  }

  @AfterEach
  void close() {
    channel.shutdownNow();
    port.close();
  }

  @Test
  void aProtocolThatLeavesEndsItsOwnCallsAndNoOthers() throws Exception {
    try (Exchange ended = start(Methods.WRITE);
        Exchange kept = start(Methods.PUT)) {
      ended.send(new ByteArrayInputStream(new byte[] {1}));
      kept.send(new ByteArrayInputStream(new byte[] {2}));
      port.calls.end(echo::equals);
      port.calls.forget(echo);
      ended.endSending();
      kept.endSending();
      assertThatThrownBy(ended::answer).isInstanceOf(HubException.class);
      assertThat(kept.answer()).containsExactly(2);
    }
    port.calls.add(echo);
    assertThat(ask(Methods.WRITE)).containsExactly(7);
    Await.until(() -> port.openCalls.get() == 0);
  }

  @Test
  void aClientBeyondTheLimitIsToldWhy() {
    port.full = true;
    assertThatThrownBy(() -> ask(Methods.WRITE)).hasMessageContaining("no room for commands");
  }

  @Test
  void aCallThatCannotStartGivesItsPlaceBack() {
    port.calls.add(
        () ->
            List.of(
                new Protocol.Route(
                    Methods.DROP,
                    Role.READ,
                    ClientLimits.Kind.COMMAND,
                    start -> {
                      throw new IllegalStateException("no thread");
                    })));
    assertThatThrownBy(() -> ask(Methods.DROP)).isInstanceOf(HubException.class);
    assertThat(port.warnings).singleElement().asString().contains("no thread");
    assertThat(port.openCalls).hasValue(0);
  }
}
