package dev.millrace.ingest.subscribe;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.DerivedLog;
import dev.millrace.chunk.Chunk;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Stores the rows that one subscriber logs. It marks them as {@link OwnRows}, and leaves out those
 * that are in the store already, as {@link EarlierRows} explains. Any thread may use it.
 */
final class SubscriberLog implements DerivedLog {
  final OwnRows own;

  private final IngestSession lane;
  private final BooleanSupplier hasEnded;
  private final Runnable onPipelineClosed;
  private final AtomicInteger callsUnderWay = new AtomicInteger();
  private volatile boolean replaying;

  /** Null unless the subscriber was lately given a snapshot that has rows of its own. */
  private volatile @Nullable EarlierRows earlier;

  /** Once {@code hasEnded} is true, the rows that the subscriber logs are ignored. */
  SubscriberLog(
      OwnRows own, IngestSession lane, BooleanSupplier hasEnded, Runnable onPipelineClosed) {
    this.own = own;
    this.lane = lane;
    this.hasEnded = hasEnded;
    this.onPipelineClosed = onPipelineClosed;
  }

  @Override
  public void log(StoreId store, Chunk chunk) {
    callsUnderWay.incrementAndGet();
    try {
      EarlierRows known = earlier;
      Chunk fresh = known == null ? chunk : known.without(store, chunk, replaying);
      if (!hasEnded.getAsBoolean() && fresh.rowCount() > 0) {
        lane.submit(MessageBatch.of(List.of(new Message.AddChunk(store, own.marked(fresh)))));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IngestClosedException e) {
      onPipelineClosed.run();
    } finally {
      callsUnderWay.decrementAndGet();
    }
  }

  /** Whether the subscriber is inside {@link #log}, where it may have to wait for room. */
  boolean isLogging() {
    return callsUnderWay.get() > 0;
  }

  /** Call this before the subscriber gets all the rows of a snapshot. */
  void beginReplay(Snapshot snapshot) {
    replaying = true;
    earlier = EarlierRows.in(snapshot, own);
  }

  void endReplay() {
    replaying = false;
  }

  /** Forgets the earlier rows some time after a replay. */
  void tick(long millis) {
    EarlierRows known = earlier;
    if (known != null && !replaying && known.expires(millis)) {
      earlier = null;
    }
  }

  /** Waits until all logged rows are committed, and returns whether it had to wait. */
  boolean awaitCommitted() throws InterruptedException {
    if (lane.whenCommitted().toCompletableFuture().isDone()) {
      return false;
    }
    lane.flush();
    return true;
  }
}
