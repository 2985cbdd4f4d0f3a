package dev.millrace.ingest;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.api.store.Transaction;
import dev.millrace.chunk.error.MillraceException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Takes batches from any number of sources to the store.
 *
 * <p>A batch is admitted when the queue has room, and decoded by any worker. Once its source's
 * earlier batches have their commit numbers it gets the next one, and joins the lane of each
 * partition that it touches. A lane runs one task at a time, in order. When all lanes have passed a
 * batch, and all earlier commits are visible, it is published and its room is free again.
 *
 * <p>One lock guards that bookkeeping, and is taken a few times per batch. Decoding, applying and
 * the calls to the strategy all happen outside it.
 */
public final class Pipeline implements Ingestor, IngestMetrics, AutoCloseable {
  private final ChunkStore store;
  private final StoreWriter writer;
  private final Dispatcher dispatcher;

  private final Object lock = new Object();
  private final List<Queue<Batch>> lanes = new ArrayList<>();
  private final Queue<Batch> unpublished = new ArrayDeque<>();
  private long lastCommit;
  private long queuedMessages;
  private long queuedBytes;
  private boolean closing;

  /** Sources that wait for room, which they get in turn. */
  private final Queue<Batch> waiting = new ArrayDeque<>();

  /** Set when nothing more can be committed. */
  private @Nullable Throwable failure;

  private volatile IngestSettings settings = IngestSettings.defaults();
  private volatile IngestStats totals = IngestStats.NONE;

  /** Takes the store's writer, until it is closed. */
  public Pipeline(ChunkStore store) {
    this.store = store;
    this.writer = store.openWriter();
    this.dispatcher = new Dispatcher(settings);
    this.lastCommit = store.snapshot().commit();
    for (int i = 0; i < writer.partitionCount(); i++) {
      lanes.add(new ArrayDeque<>());
    }
  }

  public void addStrategy(IngestStrategy strategy) {
    dispatcher.add(strategy);
  }

  public void removeStrategy(IngestStrategy strategy) {
    dispatcher.remove(strategy);
  }

  @Override
  public List<String> strategies() {
    return dispatcher.names();
  }

  @Override
  public IngestSettings settings() {
    return settings;
  }

  @Override
  public void configure(IngestSettings changed) {
    synchronized (lock) {
      settings = changed;
      lock.notifyAll();
    }
    dispatcher.configure(changed);
  }

  @Override
  public IngestStats totals() {
    return totals;
  }

  @Override
  public IngestSession open(DamagePolicy onDamage) {
    return new Session(this, onDamage);
  }

  void submit(Batch batch) throws InterruptedException {
    synchronized (lock) {
      if (!waiting.isEmpty() || !hasRoomFor(batch)) {
        awaitRoom(batch);
      }
      requireWorking();
      queuedMessages += batch.messageCount;
      queuedBytes += batch.bytes;
      batch.session.undecided.add(batch);
      batch.session.unfinished++;
    }
    dispatcher.dispatch(new DecodeTask(batch));
  }

  private boolean hasRoomFor(Batch batch) {
    return (queuedMessages == 0 && queuedBytes == 0)
        || (queuedMessages + batch.messageCount <= settings.queueMessages()
            && queuedBytes + batch.bytes <= settings.queueBytes());
  }

  private void awaitRoom(Batch batch) throws InterruptedException {
    long start = System.nanoTime();
    waiting.add(batch);
    try {
      while (failure == null && !(batch.equals(waiting.peek()) && hasRoomFor(batch))) {
        lock.wait();
      }
    } finally {
      waiting.remove(batch);
      count(batch.session, new IngestStats(0, 0, 0, 0, 0, System.nanoTime() - start));
      lock.notifyAll();
    }
  }

  void awaitCommitted(Session session) throws InterruptedException {
    synchronized (lock) {
      while (failure == null && session.unfinished > 0) {
        lock.wait();
      }
      requireWorking();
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
    while (!closing && !session.undecided.isEmpty() && session.undecided.element().decoded) {
      Batch batch = session.undecided.remove();
      Transaction transaction = session.stopped ? null : batch.transaction;
      if (!session.stopped && batch.endsSession()) {
        session.stopped = true;
        session.failure = batch.failure;
      }
      if (transaction == null) {
        release(batch);
        continue;
      }
      batch.commit = ++lastCommit;
      batch.partitionsLeft = Long.bitCount(transaction.partitions());
      unpublished.add(batch);
      for (long left = transaction.partitions(); left != 0; left &= left - 1) {
        int partition = Long.numberOfTrailingZeros(left);
        lanes.get(partition).add(batch);
        if (lanes.get(partition).size() == 1) {
          ready.add(new ApplyTask(batch, partition));
        }
      }
    }
  }

  private void publishFinished() {
    while (failure == null && !unpublished.isEmpty() && unpublished.element().partitionsLeft == 0) {
      Batch batch = unpublished.remove();
      count(batch.session, batch.publish());
      batch.session.problems.addAll(batch.problems);
      release(batch);
    }
  }

  private void release(Batch batch) {
    queuedMessages -= batch.messageCount;
    queuedBytes -= batch.bytes;
    batch.session.unfinished--;
    lock.notifyAll();
  }

  private void fail(Throwable cause) {
    synchronized (lock) {
      failure = failure == null ? cause : failure;
      // What is under way can never be published, and its memory may be what is lacking.
      unpublished.clear();
      for (int i = 0; i < lanes.size(); i++) {
        lanes.get(i).clear();
      }
      lock.notifyAll();
    }
  }

  /** Finishes the commits that have a number, on this thread if need be, and takes no more. */
  @Override
  public void close() {
    synchronized (lock) {
      closing = true;
    }
    dispatcher.close();
    boolean interrupted = false;
    synchronized (lock) {
      while (failure == null && !unpublished.isEmpty()) {
        try {
          lock.wait();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
      fail(new IllegalStateException("the ingestion pipeline was closed"));
    }
    writer.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Does its work, then its bookkeeping under the lock, and then hands out what became ready. */
  private abstract class Step extends Task {
    Step(Stage stage) {
      super(stage);
    }

    abstract void work();

    abstract void account(List<Task> ready);

    @Override
    final void execute() {
      try {
        work();
        List<Task> ready = new ArrayList<>();
        synchronized (lock) {
          if (failure == null) {
            account(ready);
            publishFinished();
          }
        }
        for (Task task : ready) {
          dispatcher.dispatch(task);
        }
      } catch (RuntimeException | Error e) {
        fail(e);
      }
    }
  }

  private final class DecodeTask extends Step {
    private final Batch batch;

    DecodeTask(Batch batch) {
      super(Stage.DECODE);
      this.batch = batch;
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
    private final Batch batch;
    private final int partition;

    ApplyTask(Batch batch, int partition) {
      super(Stage.APPLY);
      this.batch = batch;
      this.partition = partition;
    }

    @Override
    void work() {
      requireNonNull(batch.transaction).apply(partition, batch.commit);
    }

    @Override
    void account(List<Task> ready) {
      batch.partitionsLeft--;
      Queue<Batch> lane = lanes.get(partition);
      lane.remove();
      if (!lane.isEmpty()) {
        ready.add(new ApplyTask(lane.element(), partition));
      }
    }
  }
}
