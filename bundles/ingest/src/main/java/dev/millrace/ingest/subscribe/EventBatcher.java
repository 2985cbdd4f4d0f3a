package dev.millrace.ingest.subscribe;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.EntityPath;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;

/** Filters one subscriber's events, and groups them into calls. For the subscriber's thread. */
final class EventBatcher {
  /** Keeps each call short, so that a timeout means a hang and not merely a long queue. */
  private static final int MAX_EVENTS_PER_CALL = 512;

  private static final long MAX_BYTES_PER_CALL = 8 << 20;

  /** Takes the events of one call. After a {@link #flush} there may be none. */
  interface Receiver {
    void receive(List<StoreEvent> events) throws InterruptedException, ExecutionException;
  }

  private final EventFilter filter;
  private final Receiver receiver;
  private List<StoreEvent> pending = new ArrayList<>();
  private long pendingBytes;

  EventBatcher(EventFilter filter, Receiver receiver) {
    this.filter = filter;
    this.receiver = receiver;
  }

  /** Offers every chunk of a snapshot as an addition. */
  void offerAll(Snapshot snapshot) throws InterruptedException, ExecutionException {
    for (StoreView store : snapshot.stores()) {
      for (EntityPath entity : store.entities()) {
        for (ChunkHandle chunk :
            filter.wants(entity) ? store.chunks(entity) : List.<ChunkHandle>of()) {
          offer(
              new StoreEvent(
                  StoreEvent.Kind.ADDITION, store.id(), chunk.load(), snapshot.commit(), null));
        }
      }
    }
  }

  void offer(StoreEvent event) throws InterruptedException, ExecutionException {
    StoreEvent wanted = filter.apply(event);
    if (wanted != null) {
      pending.add(wanted);
      pendingBytes += wanted.chunk().bytes();
      if (pending.size() == MAX_EVENTS_PER_CALL || pendingBytes >= MAX_BYTES_PER_CALL) {
        flush();
      }
    }
  }

  void flush() throws InterruptedException, ExecutionException {
    List<StoreEvent> events = pending;
    discard();
    receiver.receive(events);
  }

  /** Forgets the events that wait, so that their chunks can be freed. */
  void discard() {
    pending = new ArrayList<>();
    pendingBytes = 0;
  }
}
