package dev.millrace.grpc;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.grpc.net.Listener;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.HubFullException;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.transport.Connections;
import java.lang.reflect.Proxy;
import java.net.SocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Serves some protocols on loopback, with no hub behind them. */
public final class Port implements Clients, AutoCloseable {
  public final List<String> warnings = new CopyOnWriteArrayList<>();
  final AtomicInteger openCalls = new AtomicInteger();
  final Calls calls = new Calls(this, standIn(Access.class, Map.of("admit", Port::admit)));
  volatile boolean full;
  private final Listener listener = new Listener(this);
  private final int number;

  /** What a method of a {@link #standIn} does with its arguments. */
  public interface Answer {
    Object to(Object[] arguments) throws Exception;
  }

  public Port(Protocol... protocols) {
    Connections.quietenLibraries();
    Stream.of(protocols).forEach(calls::add);
    number = listener.start("127.0.0.1", 0, calls).getPort();
  }

  /** A service that has only these methods, and fails the call that uses any other. */
  public static <T> T standIn(Class<T> service, Map<String, Answer> methods) {
    return service.cast(
        Proxy.newProxyInstance(
            service.getClassLoader(),
            new Class<?>[] {service},
            (self, method, arguments) ->
                requireNonNull(methods.get(method.getName()), method.getName()).to(arguments)));
  }

  /** Only "Bearer right" has the role admin. */
  private static Object admit(Object[] arguments) {
    if (arguments[0] == Role.ADMIN && !"Bearer right".equals(arguments[1])) {
      throw new Access.Denial("that needs another token", false);
    }
    return standIn(
        Access.Pass.class,
        Map.of(
            "withdrawn",
            none -> new CompletableFuture<String>(),
            "record",
            action -> null,
            "close",
            none -> null));
  }

  public String url() {
    return "rerun+http://127.0.0.1:" + number + "/proxy";
  }

  @Override
  public ClientLimits limits() {
    return new ClientLimits(new MemoryBudget(64_000_000), 1024);
  }

  @Override
  public Client admit(ClientLimits.Kind kind, SocketAddress address) {
    if (full) {
      throw new HubFullException("no room for " + kind.plural);
    }
    openCalls.incrementAndGet();
    Answer nothing = arguments -> null;
    return standIn(
        Client.class,
        Map.of(
            "address",
            arguments -> "the client",
            "showAs",
            nothing,
            "countMessages",
            nothing,
            "countRefused",
            nothing,
            "close",
            arguments -> openCalls.decrementAndGet()));
  }

  @Override
  public void refused(SocketAddress address, String cause) {
    warnings.add(cause);
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  @Override
  public void close() {
    calls.end(protocol -> true);
    listener.stop();
    calls.close();
  }
}
