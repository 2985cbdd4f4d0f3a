package dev.millrace.store;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.api.store.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.osgi.service.component.annotations.Component;

/**
 * Holds recordings in the heap. It is a service inside Felix, and an ordinary object elsewhere.
 *
 * <p>Readers see only immutable state, which hangs from one volatile root; a snapshot is that root.
 * Each partition has mutable writers that nobody else touches, and after each transaction hands
 * over a new immutable version of what changed. Publishing puts these under a new root. The arrays
 * of an open chunk are shared by its writer and its readers, but the writer only adds past their
 * end.
 */
@Component(service = ChunkStore.class)
public final class MemoryStore implements ChunkStore {
  final Partition[] partitions;
  private final SchemaPool schemas = new SchemaPool();
  private final long maxBytes;
  private final AtomicBoolean writerOpen = new AtomicBoolean();
  private volatile Root root = Root.EMPTY;

  /** Set when a partition failed halfway, so that its writers are ahead of what was published. */
  private volatile boolean broken;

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
      partitions[i] = new Partition(schemas);
    }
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

  long nextRank() {
    return nextRank++;
  }

  void markBroken() {
    broken = true;
  }

  void requireWritable() {
    if (broken) {
      throw new IllegalStateException("an earlier write failed halfway");
    }
  }

  void publish(long commit, Root next) {
    root = new Root(commit, next.states(), next.storeBytes(), schemas.heapBytes());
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
