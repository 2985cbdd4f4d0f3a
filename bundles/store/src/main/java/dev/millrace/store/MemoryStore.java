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
 * Holds recordings in the heap. In OSGi this class is the {@link ChunkStore} service, and on a
 * plain class path it is an ordinary object.
 *
 * <p>Readers see only immutable state, all of which is reached from one volatile root. A snapshot
 * is that root. Each partition has mutable writers that nothing else touches, and after each
 * transaction it hands over a new immutable version of whatever changed. Publishing puts those
 * versions under a new root. The arrays of a chunk that is still growing are shared between its
 * writer and its readers, but the writer only writes beyond the part that readers see.
 */
// Immediate, so that it keeps its rows while no pipeline uses it.
@Component(service = ChunkStore.class, immediate = true)
public final class MemoryStore implements ChunkStore {
  /**
   * How many evicted recordings are remembered, so that they get their info and exact horizon back
   * if they are written to again.
   */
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

  /**
   * Creates a store that may fill 80% of the heap. The rest keeps the garbage collector from
   * thrashing.
   */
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
   * Reads a source into a new store on the calling thread, and returns the result. This is the
   * simplest way to load a file without OSGi.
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

  /**
   * Frees the data on deactivation. A new instance may be loading the same data while some thread
   * still refers to this one.
   */
  @Deactivate
  void release() {
    broken = true;
    root = Root.EMPTY;
    past = null;
    Arrays.setAll(partitions, unused -> new Partition(this, schemas));
  }

  /**
   * Starts a recording that is not in memory. If the recording was evicted earlier, it gets its
   * info and horizon back, unless this same commit has dropped it.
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
   * Makes the {@link Past} open the files of a recording that may have been evicted, so that
   * publishing need not wait for the disk.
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

  /** Runs one partition's work. If the work fails, the store refuses all later writes. */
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
