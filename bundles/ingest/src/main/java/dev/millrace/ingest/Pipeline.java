package dev.millrace.ingest;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.Latencies;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.CollectionStep;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.api.store.Transaction;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.log.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes batches of messages from any number of sources to the store.
 *
 * <p>A batch goes through these steps:
 *
 * <ol>
 *   <li>{@link Admission} lets the batch in when the queue has room. Only here does anything wait.
 *   <li>A {@link DecodeTask} decodes the batch.
 *   <li>The {@link Committer} gives the batch a commit number.
 *   <li>An {@link ApplyTask} for each partition of the store adds the batch's rows there.
 *   <li>The committer publishes the commit, and tells each {@link CommitListener}.
 * </ol>
 *
 * <p>The {@link Dispatcher} hands the tasks to the strategy, which decides on their threads. One
 * lock guards admission, the committer and the listeners, and is taken a few times per batch.
 * Decoding, applying and the calls to the strategy all happen outside the lock.
 */
public final class Pipeline implements Ingestor, IngestMetrics, AutoCloseable {
  private final ChunkStore store;
  private final StoreWriter writer;
  private final Dispatcher dispatcher;

  volatile long maxStateBytes = Long.MAX_VALUE;

  private final Object lock = new Object();
  private final CommitListeners listeners;
  private final Admission admission;
  private final Committer committer;
  private final StallClock stalls = new StallClock();
  private boolean closing;

  /** Opens the store's only writer, and keeps it until the pipeline is closed. */
  public Pipeline(ChunkStore store, Log log) {
    this.store = store;
    this.writer = store.openWriter();
    this.listeners = new CommitListeners(store);
    this.admission = new Admission(lock, listeners);
    this.dispatcher = new Dispatcher(admission.settings, log);
    this.committer =
        new Committer(
            lock,
            admission,
            listeners,
            dispatcher,
            writer.partitionCount(),
            store.snapshot().commit());
  }

  public void addStrategy(IngestStrategy strategy) {
    dispatcher.add(strategy);
  }

  public void removeStrategy(IngestStrategy strategy) {
    dispatcher.remove(strategy);
  }

  /**
   * Tells the pipeline that time has passed, so that it can notice a strategy that runs no tasks.
   */
  public void tick(long millis) {
    dispatcher.tick(millis);
  }

  /** Says why no strategy is running the tasks, or returns null if all is well. */
  public @Nullable String problem() {
    return dispatcher.problem();
  }

  @Override
  public List<StrategyStatus> strategies() {
    return dispatcher.statuses();
  }

  @Override
  public IngestSettings settings() {
    return admission.settings;
  }

  @Override
  public void configure(IngestSettings changed) {
    admission.settings = changed;
    wake();
    dispatcher.configure(changed);
  }

  @Override
  public IngestStats totals() {
    return committer.totals().plus(new IngestStats(0, 0, 0, 0, 0, 0, stalls.nanos()));
  }

  @Override
  public Latencies latencies() {
    synchronized (lock) {
      return committer.latencies();
    }
  }

  @Override
  public ChunkStore store() {
    return store;
  }

  @Override
  public IngestSession open(DamagePolicy onDamage) {
    return Session.ofSource(this, onDamage);
  }

  /**
   * Opens a lane, which is a session with a small queue of its own, for the rows that a listener
   * logs.
   */
  public IngestSession openLane(CommitListener owner) {
    return Session.laneOf(this, owner);
  }

  @Override
  public IngestStats ingest(MessageSource source, DamagePolicy onDamage)
      throws InterruptedException {
    return Session.ofSource(this, onDamage).ingest(source);
  }

  /** The store as of the last commit that the listeners have heard of. */
  public Snapshot snapshot() {
    synchronized (lock) {
      return store.snapshot();
    }
  }

  /**
   * Runs an action while no commit can be published, so that the listeners have received every
   * visible commit. The action must not wait.
   */
  public void betweenCommits(Runnable action) {
    synchronized (lock) {
      action.run();
    }
  }

  /** The listener gets the current snapshot, and then each later commit. */
  public void attach(CommitListener listener) {
    synchronized (lock) {
      listeners.attach(listener);
    }
  }

  void setRecovering(boolean underWay) {
    synchronized (lock) {
      listeners.setRecovering(underWay);
    }
  }

  public void detach(CommitListener listener) {
    synchronized (lock) {
      listeners.detach(listener);
      lock.notifyAll();
    }
  }

  /** Like {@link #detach}, but the listener's state still counts towards the memory limit. */
  public void pause(CommitListener listener) {
    synchronized (lock) {
      listeners.pause(listener);
      lock.notifyAll();
    }
  }

  /**
   * Makes waiting sources check again for room. A listener calls this when it stops holding them
   * back.
   */
  public void wake() {
    synchronized (lock) {
      lock.notifyAll();
    }
  }

  void submit(Batch batch) throws InterruptedException {
    synchronized (lock) {
      if (!admission.mayEnter(batch)) {
        stalls.begin();
        long start = System.nanoTime();
        try (Profiling.Span span = Profiling.begin("stall", "")) {
          span.count(batch.messageCount);
          admission.awaitRoom(batch, () -> closing || committer.failure() != null);
        } finally {
          stalls.end();
          batch.session.stats =
              batch.session.stats.plus(
                  new IngestStats(0, 0, 0, 0, 0, 0, System.nanoTime() - start));
        }
      }
      enter(batch);
    }
    dispatcher.dispatch(new DecodeTask(committer, batch, writer));
  }

  boolean trySubmit(Batch batch) {
    synchronized (lock) {
      if (committer.failure() == null && !closing && !admission.mayEnter(batch)) {
        return false;
      }
      enter(batch);
    }
    dispatcher.dispatch(new DecodeTask(committer, batch, writer));
    return true;
  }

  private void enter(Batch batch) {
    requireWorking();
    if (closing) {
      throw new IngestClosedException();
    }
    committer.enter(batch);
  }

  @Override
  public void drop(StoreId id) throws InterruptedException {
    commit(List.of(new Message.DropStore(id)));
  }

  @Override
  public void drop(StoreId id, Set<EntityPath> entities) throws InterruptedException {
    commit(List.of(new Message.DropEntities(id, entities)));
  }

  @Override
  public List<StoreId> dropIf(List<StoreId> stores, Predicate<StoreId> condition)
      throws InterruptedException {
    try {
      synchronized (lock) {
        admission.pauses++;
        while (committer.isBusy()) {
          lock.wait();
        }
      }
      List<StoreId> due = stores.stream().filter(condition).toList();
      if (!due.isEmpty()) {
        commit(due.stream().<Message>map(Message.DropStore::new).toList());
      }
      return due;
    } finally {
      synchronized (lock) {
        admission.pauses--;
        lock.notifyAll();
      }
    }
  }

  private void commit(List<Message> command) throws InterruptedException {
    Transaction transaction;
    synchronized (lock) {
      if (closing) {
        throw new IngestClosedException();
      }
      transaction = writer.prepare(command);
    }
    commit(transaction, command);
  }

  /** Commits one step of garbage collection, or returns null if none is needed. For one thread. */
  CollectionStep.@Nullable Outcome collect(long maxHistoryBytes, long maxBytes)
      throws InterruptedException {
    CollectionStep step = writer.collect(maxHistoryBytes, maxBytes);
    if (step == null) {
      return null;
    }
    commit(step, List.of());
    return step.outcome();
  }

  /**
   * Commits without waiting for room in the queue, since the sources may be waiting for the memory
   * that this frees.
   */
  private void commit(Transaction transaction, List<Message> commands) throws InterruptedException {
    Session session = Session.ofSource(this, DamagePolicy.STOP);
    List<Task> ready = new ArrayList<>();
    synchronized (lock) {
      enter(new Batch(session, transaction, commands));
      committer.sequence(session, ready);
      committer.publishFinished();
    }
    ready.forEach(dispatcher::dispatch);
    awaitCommitted(session);
  }

  @Override
  public CommitHook.Attachment attach(CommitHook hook) {
    HookListener listener = new HookListener(this, hook);
    attach(listener);
    return listener;
  }

  /** Estimates the memory that has left the store and that listeners still keep alive. */
  long pinnedBytes() {
    synchronized (lock) {
      return listeners.pinnedBytes();
    }
  }

  /** The most memory that one listener's own state may take. */
  public long maxStateBytes() {
    return maxStateBytes;
  }

  long stateBytes() {
    synchronized (lock) {
      return listeners.stateBytes();
    }
  }

  /**
   * Whether a listener's queue is full. Garbage collection pauses then, since its deletion events
   * would add to that queue.
   */
  boolean hasFullListenerQueue() {
    synchronized (lock) {
      return listeners.hasFullQueue();
    }
  }

  long queuedBytes() {
    synchronized (lock) {
      return admission.queuedBytes();
    }
  }

  void awaitCommitted(Session session) throws InterruptedException {
    synchronized (lock) {
      while (!isSettled(session)) {
        lock.wait();
      }
      requireWorking();
    }
  }

  CompletableFuture<Void> whenCommitted(Session session) {
    return committer.awaited.add(session);
  }

  boolean isSettled(Session session) {
    return committer.isSettled(session);
  }

  private void requireWorking() {
    Throwable failure = committer.failure();
    if (failure != null) {
      throw explain(failure);
    }
  }

  /** Turns a failure on a worker's thread into the exception to throw to a source. */
  RuntimeException explain(Throwable cause) {
    if (cause instanceof OutOfMemoryError) {
      return new StoreFullException(store.snapshot().bytes());
    }
    return cause instanceof MillraceException known
        ? known
        : new IllegalStateException("ingestion failed", cause);
  }

  /**
   * Refuses further batches, and returns when all admitted ones are committed. The calling thread
   * runs the tasks that the strategy has not begun.
   */
  @Override
  public void close() {
    synchronized (lock) {
      closing = true;
      lock.notifyAll();
    }
    dispatcher.close();
    boolean interrupted = false;
    synchronized (lock) {
      while (committer.isBusy()) {
        try {
          lock.wait();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    writer.close();
    committer.awaited.completeSettled();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
