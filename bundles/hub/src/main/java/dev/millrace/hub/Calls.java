package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.hub.net.ClientLimits;
import dev.millrace.hub.net.Listener;
import dev.millrace.internal.health.Health;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import java.io.InputStream;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The calls that are open, and the threads that serve them. A call counts until its data is stored,
 * even if its client is gone.
 */
final class Calls implements Health {
  static final Status STOPPING = Status.UNAVAILABLE.withDescription("the hub is stopping");

  /** One thread for each call that needs to wait. */
  final Executor ownThreads = Executors.newCachedThreadPool(daemons("millrace-call"));

  /** The few threads that all writers share. */
  final Executor submitters;

  private final ClientLimits limits;
  private final HubLog log;
  private final Set<Call> open = ConcurrentHashMap.newKeySet();
  private final Map<ClientLimits.Kind, Semaphore> places = new EnumMap<>(ClientLimits.Kind.class);
  private volatile boolean ended;

  Calls(ClientLimits limits, HubLog log) {
    this.limits = limits;
    this.log = log;
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            limits.submitters(),
            limits.submitters(),
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            daemons("millrace-submitter"));
    pool.allowCoreThreadTimeOut(true);
    submitters = pool;
    for (ClientLimits.Kind kind : ClientLimits.Kind.values()) {
      places.put(kind, new Semaphore(limits.calls(kind)));
    }
  }

  static ThreadFactory daemons(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  ServerCallHandler<InputStream, InputStream> handler(
      ClientLimits.Kind kind,
      BiFunction<ServerCall<InputStream, InputStream>, Metadata, Call> factory) {
    Semaphore free = requireNonNull(places.get(kind));
    return (serverCall, headers) -> {
      if (ended) {
        serverCall.close(STOPPING, new Metadata());
      } else if (!free.tryAcquire()) {
        refuse(serverCall, Status.RESOURCE_EXHAUSTED, describeFull(kind));
      } else {
        try {
          return start(factory.apply(serverCall, headers), free);
        } catch (RuntimeException | OutOfMemoryError e) {
          free.release();
          refuse(serverCall, Status.UNAVAILABLE, "the hub cannot start the call: " + e);
        }
      }
      return new ServerCall.Listener<>() {};
    };
  }

  private Call start(Call call, Semaphore free) {
    call.start(this);
    open.add(call);
    call.whenClosed()
        .thenRun(
            () -> {
              open.remove(call);
              free.release();
            });
    if (ended) {
      call.end(STOPPING);
    }
    return call;
  }

  private void refuse(ServerCall<InputStream, InputStream> call, Status status, String cause) {
    log.refusedClient(
        Listener.describe(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR))
            + ": refused, since "
            + cause);
    call.close(status.withDescription(cause), new Metadata());
  }

  private String describeFull(ClientLimits.Kind kind) {
    return "the hub has "
        + limits.calls(kind)
        + " "
        + kind.plural
        + ", which is its limit; "
        + limits.remedy(kind);
  }

  /** A writer that is refused loses all that it logs, because Rerun's SDK does not try again. */
  @Override
  public @Nullable String problem() {
    return requireNonNull(places.get(ClientLimits.Kind.WRITER)).availablePermits() > 0
        ? null
        : "new writers are refused, since " + describeFull(ClientLimits.Kind.WRITER);
  }

  <T extends Call> List<T> ofKind(Class<T> kind) {
    return open.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Ends them all, and takes no more. Writers still store what has arrived. */
  void endAll() {
    ended = true;
    open.forEach(call -> call.end(STOPPING));
  }
}
