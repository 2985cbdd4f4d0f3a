package dev.millrace.grpc;

import dev.millrace.internal.grpc.Call;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.Encoders;
import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.HubFullException;
import dev.millrace.internal.transport.Methods;
import io.grpc.Grpc;
import io.grpc.HandlerRegistry;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import java.io.InputStream;
import java.net.SocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Routes each new gRPC call to its registered protocol, and tracks the open calls and their
 * threads. A call stays open until its data is stored, even if its client has gone.
 */
final class Calls extends HandlerRegistry {
  private final Clients clients;
  private final Access access;
  private final ExecutorService ownThreads =
      Executors.newCachedThreadPool(daemons("millrace-call"));
  private final ThreadPoolExecutor sharedThreads;
  private final Encoders encoders = new Encoders();
  private final Map<String, ServerMethodDefinition<InputStream, InputStream>> methods =
      new ConcurrentHashMap<>();
  private final Map<Call, Protocol> open = new ConcurrentHashMap<>();
  private final Set<Protocol> served = ConcurrentHashMap.newKeySet();

  Calls(Clients clients, Access access) {
    this.access = access;
    this.clients = clients;
    int count = clients.limits().submitters();
    sharedThreads =
        new ThreadPoolExecutor(
            count,
            count,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            daemons("millrace-submitter"));
    sharedThreads.allowCoreThreadTimeOut(true);
  }

  private static ThreadFactory daemons(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  @Override
  public @Nullable ServerMethodDefinition<?, ?> lookupMethod(
      String name, @Nullable String authority) {
    return methods.get(name);
  }

  void add(Protocol protocol) {
    served.add(protocol);
    for (Protocol.Route route : protocol.routes()) {
      methods.put(
          route.method().getFullMethodName(),
          ServerMethodDefinition.create(
              route.method(), (call, headers) -> start(protocol, route, call, headers)));
    }
  }

  private ServerCall.Listener<InputStream> start(
      Protocol protocol,
      Protocol.Route route,
      ServerCall<InputStream, InputStream> grpc,
      Metadata headers) {
    SocketAddress address = grpc.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR);
    Access.Pass pass;
    try {
      pass = access.admit(route.role(), headers.get(Methods.AUTHORIZATION), address);
    } catch (Access.Denial denial) {
      clients.refused(address, String.valueOf(denial.getMessage()));
      grpc.close(Call.statusOf(denial), new Metadata());
      return new ServerCall.Listener<>() {};
    }
    Clients.Client client = null;
    try {
      client = clients.admit(route.kind(), address);
      Call call =
          route
              .call()
              .apply(
                  new CallStart(
                      grpc, headers, pass, clients, client, ownThreads, sharedThreads, encoders));
      call.start();
      open.put(call, protocol);
      call.whenClosed()
          .thenRun(pass::close)
          .thenRun(client::close)
          .thenRun(() -> open.remove(call));
      pass.withdrawn()
          .thenAccept(reason -> call.end(Status.UNAUTHENTICATED.withDescription(reason)));
      if (!served.contains(protocol)) {
        call.end(Call.STOPPING);
      }
      return call;
    } catch (HubFullException e) {
      grpc.close(Status.RESOURCE_EXHAUSTED.withDescription(e.getMessage()), new Metadata());
    } catch (RuntimeException | OutOfMemoryError e) {
      Optional.ofNullable(client).ifPresent(Clients.Client::close);
      clients.refused(address, "the hub cannot start the call: " + e);
      grpc.close(
          Status.UNAVAILABLE.withDescription("the hub cannot start the call: " + e),
          new Metadata());
    }
    pass.close();
    return new ServerCall.Listener<>() {};
  }

  /** Whether every client has been silent for this long. */
  boolean areQuiet(long nanos) {
    return open.keySet().stream().allMatch(call -> call.isQuiet(nanos));
  }

  /**
   * Ends the calls of some protocols, and takes no more of them. Writers still store what has
   * arrived.
   */
  void end(Predicate<Protocol> which) {
    served.removeIf(which);
    open.forEach(
        (call, protocol) -> {
          if (which.test(protocol)) {
            call.end(Call.STOPPING);
          }
        });
  }

  boolean haveEnded(Predicate<Protocol> which) {
    return open.values().stream().noneMatch(which);
  }

  /** Removes a protocol's methods, so that new calls to them get the status UNIMPLEMENTED. */
  void forget(Protocol protocol) {
    protocol.routes().forEach(route -> methods.remove(route.method().getFullMethodName()));
  }

  void close() {
    ownThreads.shutdown();
    sharedThreads.shutdown();
  }
}
