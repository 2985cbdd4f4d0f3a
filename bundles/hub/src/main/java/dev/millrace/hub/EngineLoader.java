package dev.millrace.hub;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.log.Log;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Brings each new {@link Engine} into service: it applies the hub's settings, restores the
 * journal's recordings into the store, and moves the viewers over. A hub gets a new engine at its
 * start, and whenever the bundle of the pipeline or the store is updated.
 */
final class EngineLoader {
  /** Completes when the first engine is in service, with the counts of what was restored. */
  final CompletableFuture<IngestStats> ready = new CompletableFuture<>();

  private final CurrentEngine engine;
  private final @Nullable Journal journal;
  private final MemoryBudget memory;
  private final Log log;
  private final ViewerFeeds viewers;
  private final RecentLatencies latencies;
  private final Consumer<String> onFailure;

  /** Loads each new engine, one after the other. */
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread daemon = new Thread(work, "millrace-loader");
            daemon.setDaemon(true);
            return daemon;
          });

  private volatile @Nullable Engine offered;
  private volatile @Nullable IngestSettings lastSettings;

  EngineLoader(
      CurrentEngine engine,
      @Nullable Journal journal,
      MemoryBudget memory,
      Log log,
      ViewerFeeds viewers,
      RecentLatencies latencies,
      Consumer<String> onFailure) {
    this.engine = engine;
    this.journal = journal;
    this.memory = memory;
    this.log = log;
    this.viewers = viewers;
    this.latencies = latencies;
    this.onFailure = onFailure;
  }

  /** Loads the journal into a new engine on another thread, and then makes it the current one. */
  void offer(Engine next) {
    offered = next;
    thread.execute(
        () -> {
          try {
            load(next);
          } catch (IngestClosedException | InterruptedException replacedOrStopped) {
            return;
          } catch (RuntimeException | Error e) {
            boolean full = e instanceof StoreFullException || e instanceof OutOfMemoryError;
            onFailure.accept(
                "the journal cannot be loaded: "
                    + (full
                        ? "it needs a larger ‹memory-limit›"
                        : e instanceof MillraceException ? e.getMessage() : e));
          }
        });
  }

  private void load(Engine next) throws InterruptedException {
    IngestSettings settings = Objects.requireNonNullElseGet(lastSettings, next.ingestor::settings);
    next.ingestor.configure(settings.withQueueBytesUpTo(memory.queues() / 4));
    next.memory.set(memory);
    IngestStats loaded = journal == null ? IngestStats.NONE : journal.restore(next.ingestor);
    synchronized (this) {
      if (!next.equals(offered)) {
        return;
      }
      if (viewers.moveTo(next.store())) {
        log.warn(
            journal == null
                ? "the store was replaced, and without a journal it starts empty"
                : "the store was replaced and loaded from the journal, and sources go on");
      }
      latencies.restart(next);
      engine.set(next);
    }
    ready.complete(loaded);
  }

  /** Makes sources and readers wait for the next engine, if this one is the current one. */
  synchronized void withdraw(Engine leaving) {
    offered = leaving.equals(offered) ? null : offered;
    if (leaving.equals(engine.current())) {
      engine.set(null);
      lastSettings = leaving.ingestor.settings();
      viewers.pause();
    }
  }

  /** Waits until the subscribers have handled every commit; false if the deadline passes first. */
  boolean awaitSubscribers(Duration deadline) throws InterruptedException {
    Engine current = engine.current();
    try {
      if (current != null) {
        Callable<Boolean> idle =
            () -> {
              current.subscriptions.awaitIdle();
              return true;
            };
        thread.submit(idle).get(deadline.toNanos(), TimeUnit.NANOSECONDS);
      }
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }

  void close() {
    thread.shutdown();
  }
}
