package dev.millrace.store;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.CollectionStep;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Past;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreFeed;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.api.store.Transaction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/**
 * Holds recordings in the heap. It is a service inside Felix, and an ordinary object elsewhere.
 *
 * <p>Readers see only immutable state, which hangs from one volatile root; a snapshot is that root.
 * Each partition has mutable writers that nobody else touches, and after each transaction hands
 * over a new immutable version of what changed. Publishing puts these under a new root. The arrays
 * of an open chunk are shared by its writer and its readers, but the writer only adds past their
 * end.
 */
// Immediate, so that it keeps its rows while no pipeline uses it.
@Component(service = ChunkStore.class, immediate = true)
public final class MemoryStore implements ChunkStore {
  /** So many evicted stores get their info and their exact horizon back if they return. */
  private static final int REMEMBERED_STORES = 1024;

  final Partition[] partitions;
  private final CollectionPlan plan;
  private final Map<StoreId, List<Message>> evicted = new LinkedHashMap<>();
  private final SchemaPool schemas = new SchemaPool();
  private final long maxBytes;
  private final AtomicBoolean writerOpen = new AtomicBoolean();
  private volatile Root root = Root.EMPTY;

  /** Set when a partition failed halfway, so that its writers are ahead of what was published. */
  private volatile boolean broken;

  private volatile @Nullable Past past;
  private long nextRank;

  /** A store that may fill most of the heap. The rest keeps the collector from thrashing. */
  public MemoryStore() {
    this(Runtime.getRuntime().maxMemory() / 10 * 8);
  }

  /** A store that refuses further chunks once it holds more than {@code maxBytes}. */
  public MemoryStore(long maxBytes) {
    this.maxBytes = maxBytes;
    partitions = new Partition[Math.min(64, 4 * Runtime.getRuntime().availableProcessors())];
    for (int i = 0; i < partitions.length; i++) {
      partitions[i] = new Partition(this, schemas);
    }
    plan = new CollectionPlan(partitions);
  }

  /**
   * Reads a source into a new store on this thread: the short way for a plain class path.
   *
   * @throws InputException if the source is damaged
   */
  public static Snapshot load(MessageSource source) {
    MemoryStore store = new MemoryStore();
    try (StoreWriter writer = store.openWriter()) {
      for (MessageBatch batch = source.next(1000); batch != null; batch = source.next(1000)) {
        List<Message> messages = new ArrayList<>();
        batch.decode(MessageBatch.Sink.strict(messages::add));
        writer.write(messages);
      }
    }
    return store.snapshot();
  }

  @Override
  public Snapshot snapshot() {
    return root;
  }

  @Override
  public StoreWriter openWriter() {
    if (!writerOpen.compareAndSet(false, true)) {
      throw new IllegalStateException("the store has a writer already");
    }
    return new Writer();
  }

  Root root() {
    return root;
  }

  @Override
  public void setPast(@Nullable Past changed) {
    past = changed;
  }

  @Nullable Past past() {
    return past;
  }

  @Override
  public StoreFeed follow(@Nullable Snapshot known) {
    return new Feed(this, known == null ? Root.EMPTY : (Root) known);
  }

  /** Its successor may be reloading the same data, while some thread still refers to this. */
  @Deactivate
  void release() {
    broken = true;
    root = Root.EMPTY;
    past = null;
    Arrays.setAll(partitions, unused -> new Partition(this, schemas));
  }

  /**
   * A store that returns gets its info and its horizon back, unless this very commit has dropped
   * it.
   */
  StoreDraft newStore(StoreId id, long commit, boolean wasDropped) {
    StoreDraft draft = StoreDraft.first(id, nextRank++, partitions.length, commit);
    Past known = past;
    List<Message> remembered = evicted.get(id);
    for (Message message :
        remembered != null
            ? remembered
            : known == null || wasDropped ? List.<Message>of() : known.recall(id)) {
      draft.take(message, commit);
    }
    forget(id);
    return draft;
  }

  /**
   * Has the past open the files of a store that may be returning, so that publishing need not wait
   * for the disk.
   */
  void prepareFor(StoreId id) {
    Past known = past;
    if (known != null && root.states().get(id) == null) {
      known.recall(id);
    }
  }

  void remember(StoreState state) {
    Message horizon = new Message.RaiseHorizon(state.id(), state.horizon());
    Message info = state.info();
    evicted.put(state.id(), info == null ? List.of(horizon) : List.of(info, horizon));
    if (evicted.size() > REMEMBERED_STORES) {
      forget(evicted.keySet().iterator().next());
    }
  }

  void forget(StoreId id) {
    evicted.remove(id);
  }

  /** Runs one partition's work. If that fails, no more is taken. */
  List<ShardWriter.Result> change(Supplier<List<ShardWriter.Result>> work) {
    if (broken) {
      throw new IllegalStateException("an earlier write failed halfway");
    }
    boolean done = false;
    try {
      List<ShardWriter.Result> results = work.get();
      done = true;
      return results;
    } finally {
      if (!done) {
        broken = true;
      }
    }
  }

  void publish(long commit, Root next, Root.Totals totals) {
    if (next.historyBytes() > root.historyBytes()) {
      plan.grew(commit, next.historyBytes() - root.historyBytes());
    }
    root =
        new Root(
            commit,
            next.states(),
            next.storeBytes(),
            next.historyBytes(),
            schemas.heapBytes(),
            totals);
  }

  private final class Writer implements StoreWriter {
    private volatile boolean closed;

    @Override
    public int partitionCount() {
      return partitions.length;
    }

    @Override
    public Transaction prepare(List<Message> messages) {
      if (closed) {
        throw new IllegalStateException("the writer is closed");
      }
      long bytes = root.bytes();
      if (bytes > maxBytes && messages.stream().anyMatch(Message.AddChunk.class::isInstance)) {
        throw new StoreFullException(bytes);
      }
      return new StoreTransaction(MemoryStore.this, messages);
    }

    @Override
    public @Nullable CollectionStep collect(long maxHistoryBytes, long maxStoreBytes) {
      CollectionPlan.Order order = plan.next(root, maxHistoryBytes, maxStoreBytes);
      return order == null ? null : new CollectingStep(MemoryStore.this, order);
    }

    @Override
    public CommitReport write(List<Message> messages) {
      Transaction transaction = prepare(messages);
      long commit = root.commit() + 1;
      for (long left = transaction.partitions(); left != 0; left &= left - 1) {
        transaction.apply(Long.numberOfTrailingZeros(left), commit);
      }
      return transaction.publish(commit);
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        writerOpen.set(false);
      }
    }
  }
}
