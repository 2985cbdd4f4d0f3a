package dev.millrace.ingest;

import static java.util.Objects.requireNonNull;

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
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.api.store.Transaction;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.log.Log;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes batches from any number of sources to the store.
 *
 * <p>A batch is admitted when the queue has room, and decoded by any worker. Once its source's
 * earlier batches have their commit numbers it gets the next one, and joins the queue of each
 * partition that it touches. A partition runs one task at a time, in order. When all partitions
 * have passed a batch, and all earlier commits are visible, it is published and its room is free
 * again.
 *
 * <p>One lock guards that bookkeeping, and is taken a few times per batch. Decoding, applying and
 * the calls to the strategy all happen outside it. A task never waits: whoever must slow things
 * down does so at {@link Admission}.
 */
public final class Pipeline implements Ingestor, IngestMetrics, AutoCloseable {
  private final ChunkStore store;
  private final StoreWriter writer;
  private final Dispatcher dispatcher;

  volatile long maxStateBytes = Long.MAX_VALUE;

  private final Object lock = new Object();
  private final List<CommitListener> listeners = new ArrayList<>();
  private final Admission admission = new Admission(lock, listeners);
  private final List<Queue<Batch>> partitionQueues = new ArrayList<>();
  private final Queue<Batch> unpublished = new ArrayDeque<>();
  private final long[] latencies = new long[Latencies.RANGES];
  private long lastCommit;
  private boolean closing;
  private boolean recovering;
  private int batchesUnderWay;

  /** Set when nothing more can be committed. */
  private @Nullable Throwable failure;

  /**
   * Sessions that someone awaits without a thread. Telling them runs their code, so not under the
   * lock.
   */
  private final Set<Awaited> awaited = ConcurrentHashMap.newKeySet();

  private record Awaited(Session session, CompletableFuture<Void> settled) {}

  private final StallClock stalls = new StallClock();
  private volatile IngestStats totals = IngestStats.NONE;

  /** Takes the store's writer, until it is closed. */
  public Pipeline(ChunkStore store, Log log) {
    this.store = store;
    this.writer = store.openWriter();
    this.dispatcher = new Dispatcher(admission.settings, log);
    this.lastCommit = store.snapshot().commit();
    for (int i = 0; i < writer.partitionCount(); i++) {
      partitionQueues.add(new ArrayDeque<>());
    }
  }

  public void addStrategy(IngestStrategy strategy) {
    dispatcher.add(strategy);
  }

  public void removeStrategy(IngestStrategy strategy) {
    dispatcher.remove(strategy);
  }

  /** Tells it that time has passed, so that it can notice a strategy that runs nothing. */
  public void tick(long millis) {
    dispatcher.tick(millis);
  }

  /** Why no strategy runs its tasks; null while one does. */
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
    return totals.plus(new IngestStats(0, 0, 0, 0, 0, 0, stalls.nanos()));
  }

  @Override
  public Latencies latencies() {
    synchronized (lock) {
      return new Latencies(latencies);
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

  /** A session with a small queue of its own, for what a listener derives. */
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
   * Runs something that never waits, while the listeners have heard of every commit that is
   * visible.
   */
  public void betweenCommits(Runnable action) {
    synchronized (lock) {
      action.run();
    }
  }

  /** The listener gets the current snapshot, and then each later commit. */
  public void attach(CommitListener listener) {
    synchronized (lock) {
      listeners.add(listener);
      if (recovering) {
        listener.recovering(true, store.snapshot());
      }
      listener.attached(store.snapshot());
    }
  }

  void setRecovering(boolean underWay) {
    synchronized (lock) {
      recovering = underWay;
      listeners.forEach(listener -> listener.recovering(underWay, store.snapshot()));
    }
  }

  public void detach(CommitListener listener) {
    synchronized (lock) {
      listeners.remove(listener);
      lock.notifyAll();
    }
  }

  /** Has waiting sources look again, after a listener has stopped holding them back. */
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
          admission.awaitRoom(batch, () -> closing || failure != null);
        } finally {
          stalls.end();
          batch.session.stats =
              batch.session.stats.plus(
                  new IngestStats(0, 0, 0, 0, 0, 0, System.nanoTime() - start));
        }
      }
      enter(batch);
    }
    dispatcher.dispatch(new DecodeTask(batch));
  }

  boolean trySubmit(Batch batch) {
    synchronized (lock) {
      if (failure == null && !closing && !admission.mayEnter(batch)) {
        return false;
      }
      enter(batch);
    }
    dispatcher.dispatch(new DecodeTask(batch));
    return true;
  }

  private void enter(Batch batch) {
    requireWorking();
    if (closing) {
      throw new IngestClosedException();
    }
    admission.enter(batch);
    batchesUnderWay++;
    batch.session.undecided.add(batch);
  }

  private void leave(Batch batch) {
    batchesUnderWay--;
    admission.leave(batch);
  }

  @Override
  public void drop(StoreId id) throws InterruptedException {
    commit(List.of(new Message.DropStore(id)));
  }

  @Override
  public void drop(StoreId id, Set<EntityPath> entities) throws InterruptedException {
    commit(List.of(new Message.DropEntities(id, entities)));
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

  /** Takes one step of collection; null if none is needed. For one thread. */
  CollectionStep.@Nullable Outcome collect(long maxHistoryBytes, long maxBytes)
      throws InterruptedException {
    CollectionStep step = writer.collect(maxHistoryBytes, maxBytes);
    if (step == null) {
      return null;
    }
    commit(step, List.of());
    return step.outcome();
  }

  /** Commits past the queue, which may be waiting for just this. */
  private void commit(Transaction transaction, List<Message> commands) throws InterruptedException {
    Session session = Session.ofSource(this, DamagePolicy.STOP);
    List<Task> ready = new ArrayList<>();
    synchronized (lock) {
      enter(new Batch(session, transaction, commands));
      sequence(session, ready);
      publishFinished();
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

  /** The most that any listener pins. What they pin is mostly the same. */
  long pinnedBytes() {
    synchronized (lock) {
      Snapshot current = store.snapshot();
      return listeners.stream()
          .mapToLong(listener -> listener.pinnedBytes(current))
          .max()
          .orElse(0);
    }
  }

  /** The most that one listener's own state may take. */
  public long maxStateBytes() {
    return maxStateBytes;
  }

  long stateBytes() {
    synchronized (lock) {
      return listeners.stream().mapToLong(CommitListener::stateBytes).sum();
    }
  }

  /** Whether a listener has a full queue, to which deletions would add. */
  boolean isPinnedFull() {
    synchronized (lock) {
      Snapshot current = store.snapshot();
      return listeners.stream()
          .anyMatch(listener -> listener.holds() && listener.pinnedBytes(current) > 0);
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
    CompletableFuture<Void> future = new CompletableFuture<>();
    awaited.add(new Awaited(session, future));
    tellAwaited();
    return future;
  }

  boolean isSettled(Session session) {
    synchronized (lock) {
      return failure != null || session.load.batches == 0;
    }
  }

  private void tellAwaited() {
    for (Awaited one : List.copyOf(awaited)) {
      if (isSettled(one.session) && awaited.remove(one)) {
        one.settled.complete(null);
      }
    }
  }

  private void requireWorking() {
    if (failure != null) {
      throw explain(failure);
    }
  }

  /** What a source is told of a failure on a worker. */
  RuntimeException explain(Throwable cause) {
    if (cause instanceof OutOfMemoryError) {
      return new StoreFullException(store.snapshot().bytes());
    }
    return cause instanceof MillraceException known
        ? known
        : new IllegalStateException("ingestion failed", cause);
  }

  private void count(Session session, IngestStats more) {
    session.stats = session.stats.plus(more);
    totals = totals.plus(more);
  }

  /** Gives commit numbers to the source's decoded batches, up to the first that is not. */
  private void sequence(Session session, List<Task> ready) {
    while (!session.undecided.isEmpty() && session.undecided.element().decoded) {
      Batch batch = session.undecided.remove();
      Transaction transaction = session.stopped ? null : batch.transaction;
      if (!session.stopped && batch.endsSession()) {
        session.failure = batch.failure;
        session.stopped = true;
      }
      if (transaction == null) {
        leave(batch);
        continue;
      }
      batch.commit = ++lastCommit;
      batch.partitionsLeft = Long.bitCount(transaction.partitions());
      unpublished.add(batch);
      for (long left = transaction.partitions(); left != 0; left &= left - 1) {
        int partition = Long.numberOfTrailingZeros(left);
        partitionQueues.get(partition).add(batch);
        if (partitionQueues.get(partition).size() == 1) {
          ready.add(new ApplyTask(batch, partition));
        }
      }
    }
  }

  private void publishFinished() {
    while (!unpublished.isEmpty() && unpublished.element().partitionsLeft == 0) {
      Batch batch = unpublished.remove();
      try (Profiling.Span span = Profiling.begin("commit", "")) {
        span.count(batch.messageCount);
        CommitReport report = requireNonNull(batch.transaction).publish(batch.commit);
        for (CommitListener listener : listeners) {
          listener.committed(store.snapshot(), batch.commands, report, batch.session.origin);
        }
        count(batch.session, batch.stats(report));
      }
      latencies[Latencies.rangeOf(System.nanoTime() - batch.arrivalNanos)] += batch.messageCount;
      batch.session.problems.addAll(batch.problems);
      // A strategy may keep its finished tasks, and must not keep the data with them.
      batch.transaction = null;
      leave(batch);
    }
  }

  private void fail(Throwable cause) {
    synchronized (lock) {
      failure = failure == null ? cause : failure;
      // What is under way can never be published, and its memory may be what is lacking.
      unpublished.clear();
      for (int i = 0; i < partitionQueues.size(); i++) {
        partitionQueues.get(i).clear();
      }
      lock.notifyAll();
    }
  }

  /** Takes no more, and commits all that it has taken, on this thread if need be. */
  @Override
  public void close() {
    synchronized (lock) {
      closing = true;
      lock.notifyAll();
    }
    dispatcher.close();
    boolean interrupted = false;
    synchronized (lock) {
      while (failure == null && batchesUnderWay > 0) {
        try {
          lock.wait();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    writer.close();
    tellAwaited();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Does its work, then its bookkeeping under the lock, and then hands out what became ready. */
  private abstract class Step extends Task {
    final Batch batch;

    Step(Stage stage, Batch batch) {
      super(stage, batch.store, dispatcher);
      this.batch = batch;
    }

    abstract void work();

    abstract void account(List<Task> ready);

    @Override
    final List<Task> execute() {
      List<Task> ready = new ArrayList<>();
      try {
        try (Profiling.Span span =
            Profiling.begin(stage() == Stage.DECODE ? "decode" : "apply", "")) {
          span.count(batch.messageCount);
          work();
        }
        synchronized (lock) {
          try (Profiling.Span span = Profiling.begin("route", "")) {
            span.count(batch.messageCount);
            if (failure == null) {
              account(ready);
              publishFinished();
            }
          }
        }
      } catch (RuntimeException | Error e) {
        fail(e);
      }
      if (!awaited.isEmpty()) {
        tellAwaited();
      }
      return ready;
    }
  }

  private final class DecodeTask extends Step {
    DecodeTask(Batch batch) {
      super(Stage.DECODE, batch);
    }

    @Override
    void work() {
      batch.decode(writer);
    }

    @Override
    void account(List<Task> ready) {
      batch.decoded = true;
      sequence(batch.session, ready);
    }
  }

  private final class ApplyTask extends Step {
    private final int partition;

    ApplyTask(Batch batch, int partition) {
      super(Stage.APPLY, batch);
      this.partition = partition;
    }

    @Override
    void work() {
      requireNonNull(batch.transaction).apply(partition, batch.commit);
    }

    @Override
    void account(List<Task> ready) {
      batch.partitionsLeft--;
      Queue<Batch> waiting = partitionQueues.get(partition);
      waiting.remove();
      if (!waiting.isEmpty()) {
        ready.add(new ApplyTask(waiting.element(), partition));
      }
    }
  }
}
