package dev.millrace.ingest;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.ingest.subscribe.SubscriptionRegistry;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;

/** A store, a pipeline and subscriptions, for one test. */
public abstract class Subscribed {
  public final MemoryStore store = new MemoryStore();
  public final List<String> log = new CopyOnWriteArrayList<>();
  public final Pipeline pipeline = Pipelines.pipeline(store, new PartitionedStrategy(), 2, 50);
  public final SubscriptionRegistry hub = new SubscriptionRegistry(pipeline, log::add);
  public final IngestSession session = pipeline.open(DamagePolicy.STOP);

  @AfterEach
  public void close() {
    hub.close();
    pipeline.close();
  }

  /** The properties alternate keys, without their prefix, and values. */
  public <T extends StoreSubscriber> T subscribe(String name, T subscriber, Object... properties) {
    Map<String, Object> map = new HashMap<>(Map.of("subscriber.name", name));
    for (int i = 0; i < properties.length; i += 2) {
      map.put("subscriber." + properties[i], properties[i + 1]);
    }
    hub.add(subscriber, map);
    return subscriber;
  }

  public void send(Message... messages) throws InterruptedException {
    session.submit(MessageBatch.of(List.of(messages)));
  }

  public void settle() throws InterruptedException {
    session.flush();
    hub.awaitIdle();
  }

  public SubscriberStatus status(String name) {
    return hub.subscribers().stream()
        .filter(status -> status.name().equals(name))
        .findAny()
        .orElseThrow();
  }
}
