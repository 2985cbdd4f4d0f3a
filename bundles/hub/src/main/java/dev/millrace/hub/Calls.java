package dev.millrace.hub;

import dev.millrace.internal.log.Log;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** The calls that are open, each on a thread from one pool. */
final class Calls {
  static final Status STOPPING = Status.UNAVAILABLE.withDescription("the hub is stopping");

  private final int limit;
  private final Log log;
  private final Set<Call> open = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "millrace-call");
            thread.setDaemon(true);
            return thread;
          });

  /** A call counts until its data is stored, though its client may be gone. */
  Calls(int limit, Log log) {
    this.limit = limit;
    this.log = log;
  }

  ServerCallHandler<InputStream, InputStream> handler(
      BiFunction<ServerCall<InputStream, InputStream>, Metadata, Call> factory) {
    return (serverCall, headers) -> {
      Status refusal =
          Status.RESOURCE_EXHAUSTED.withDescription(
              limit + " calls are open; a larger --memory-limit allows more");
      // Requests to inspect or to make room must get through when writers have piled up.
      if (open.size()
          < (serverCall.getMethodDescriptor().getType() == MethodDescriptor.MethodType.UNARY
              ? 2 * limit
              : limit)) {
        Call call = null;
        try {
          call = factory.apply(serverCall, headers);
          start(call);
          return call;
        } catch (RuntimeException | OutOfMemoryError e) {
          open.removeIf(Predicate.isEqual(call));
          refusal =
              threads.isShutdown()
                  ? STOPPING
                  : Status.UNAVAILABLE.withDescription("the hub cannot take the call");
          log.warn("a call could not be started: " + e);
        }
      }
      serverCall.close(refusal, new Metadata());
      return new ServerCall.Listener<>() {};
    };
  }

  private void start(Call call) {
    open.add(call);
    threads.execute(
        () -> {
          try {
            call.run();
          } finally {
            open.remove(call);
          }
        });
  }

  <T extends Call> List<T> ofKind(Class<T> kind) {
    return open.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Ends them all, and says whether their threads are done in time. */
  boolean endAll(long nanos) throws InterruptedException {
    threads.shutdown();
    open.forEach(call -> call.end(STOPPING));
    return threads.awaitTermination(nanos, TimeUnit.NANOSECONDS);
  }
}
