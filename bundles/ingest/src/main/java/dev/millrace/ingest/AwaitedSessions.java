package dev.millrace.ingest;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Completes a future when all of a session's batches are committed, for sources that must not block
 * a thread. Completing a future runs the source's code, so never call this class under the
 * pipeline's lock.
 */
final class AwaitedSessions {
  private record Awaited(Session session, CompletableFuture<Void> settled) {}

  private final Set<Awaited> awaited = ConcurrentHashMap.newKeySet();
  private final Predicate<Session> isSettled;

  AwaitedSessions(Predicate<Session> isSettled) {
    this.isSettled = isSettled;
  }

  CompletableFuture<Void> add(Session session) {
    CompletableFuture<Void> future = new CompletableFuture<>();
    awaited.add(new Awaited(session, future));
    completeSettled();
    return future;
  }

  void completeSettled() {
    if (awaited.isEmpty()) {
      return;
    }
    for (Awaited one : List.copyOf(awaited)) {
      if (isSettled.test(one.session) && awaited.remove(one)) {
        one.settled.complete(null);
      }
    }
  }
}
