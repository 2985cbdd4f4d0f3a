package dev.millrace.testkit;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.CollectionStep;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.api.subscribe.DerivedLog;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberContext;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.EntityPath;
import dev.millrace.store.MemoryStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs one subscriber on a real store, for a test. The harness applies the filters and the
 * partitioning of the subscriber's {@link SubscriberProperties}.
 *
 * <p>Each method returns once the subscriber has received all events, and passes on whatever the
 * subscriber throws. Chunks that the subscriber logs are listed by {@link #logged}, and are not
 * stored. A harness is for one thread, and needs no closing.
 */
public final class SubscriberHarness {
  static final int MAX_EVENTS_PER_CALL = 512;

  private final MemoryStore store = new MemoryStore();
  private final StoreWriter writer = store.openWriter();
  private final List<Message.AddChunk> logged = Collections.synchronizedList(new ArrayList<>());
  private final StoreSubscriber subscriber;
  private final Delivery delivery;
  private final int maxEventsPerCall;
  private boolean started;
  private long deliveredEvents;

  /** Starts the subscriber on an empty store. */
  public static SubscriberHarness start(StoreSubscriber subscriber) {
    return startAfter(List.of(), subscriber);
  }

  /** Stores these messages, and then starts the subscriber, which gets what the store holds. */
  public static SubscriberHarness startAfter(
      List<? extends Message> messages, StoreSubscriber subscriber) {
    SubscriberHarness harness = new SubscriberHarness(subscriber, MAX_EVENTS_PER_CALL);
    messages.forEach(message -> harness.writer.write(List.of(message)));
    return harness.begin();
  }

  SubscriberHarness(StoreSubscriber subscriber, int maxEventsPerCall) {
    this.subscriber = subscriber;
    this.delivery = new Delivery(subscriber);
    this.maxEventsPerCall = maxEventsPerCall;
  }

  SubscriberHarness begin() {
    subscriber.start(new Context());
    started = true;
    replay();
    return this;
  }

  /** Stores the messages in one commit, and delivers its events. */
  public void send(Message... messages) {
    send(List.of(messages));
  }

  /** Stores the messages in one commit, and delivers its events. */
  public void send(List<? extends Message> messages) {
    deliver(writer.write(List.copyOf(messages)).events());
  }

  /**
   * Removes the oldest rows, as a hub does at its memory limit, and delivers the deletions.
   *
   * @param maxHistoryBytes what may stay, beyond static data and each component's latest value
   */
  public void evictOldRows(long maxHistoryBytes) {
    for (CollectionStep step = writer.collect(maxHistoryBytes, Long.MAX_VALUE);
        step != null;
        step = writer.collect(maxHistoryBytes, Long.MAX_VALUE)) {
      long commit = store.snapshot().commit() + 1;
      for (long left = step.partitions(); left != 0; left &= left - 1) {
        step.apply(Long.numberOfTrailingZeros(left), commit);
      }
      deliver(step.publish(commit).events());
    }
  }

  /** Resets the subscriber and delivers all that is stored, as a hub does after a pause. */
  public void resync() {
    subscriber.reset();
    replay();
  }

  /** The store as it is now. */
  public Snapshot snapshot() {
    return store.snapshot();
  }

  /** The rows of the subscriber's table as Java objects; none if it publishes no table. */
  public List<List<@Nullable Object>> rows(Map<String, String> options) {
    StateTable table = subscriber.table(options);
    return table == null ? List.of() : Tables.rows(table.columns());
  }

  /** The chunks that the subscriber has logged so far, in order. */
  public List<Message.AddChunk> logged() {
    return List.copyOf(logged);
  }

  long deliveredEvents() {
    return deliveredEvents;
  }

  private void replay() {
    Snapshot snapshot = store.snapshot();
    List<StoreEvent> events = new ArrayList<>();
    for (StoreView view : snapshot.stores()) {
      for (EntityPath entity : view.entities()) {
        for (ChunkHandle chunk : view.chunks(entity)) {
          events.add(
              new StoreEvent(
                  StoreEvent.Kind.ADDITION, view.id(), chunk.load(), snapshot.commit(), null));
        }
      }
    }
    deliver(events);
  }

  private void deliver(List<StoreEvent> events) {
    deliveredEvents += delivery.deliver(events, maxEventsPerCall);
  }

  private final class Context implements SubscriberContext {
    @Override
    public Snapshot snapshot() {
      return store.snapshot();
    }

    @Override
    public DerivedLog openLog() {
      if (started) {
        throw new IllegalStateException("a subscriber opens its log within start()");
      }
      return (recording, chunk) -> logged.add(new Message.AddChunk(recording, chunk));
    }
  }
}
