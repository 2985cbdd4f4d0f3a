package dev.millrace.ingest.subscribe;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.Reading;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberException;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.ingest.Pipeline;
import dev.millrace.internal.log.Log;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps a {@link Subscription} for each subscriber that is installed. */
public final class SubscriptionRegistry implements Subscriptions, AutoCloseable {
  private final Pipeline pipeline;
  private final Log log;
  private final IdentityHashMap<StoreSubscriber, Subscription> subscriptions =
      new IdentityHashMap<>();

  public SubscriptionRegistry(Pipeline pipeline, Log log) {
    this.pipeline = pipeline;
    this.log = log;
  }

  /**
   * Starts a subscriber with its service properties. If its name is in use, a number is appended.
   */
  public synchronized void add(StoreSubscriber subscriber, Map<String, ?> properties) {
    if (subscriptions.containsKey(subscriber)) {
      return;
    }
    String wanted = SubscriberSettings.name(subscriber, properties);
    String name = wanted;
    for (int number = 2; find(name).isPresent(); number++) {
      name = wanted + "-" + number;
    }
    Subscription subscription;
    try {
      subscription =
          new Subscription(name, subscriber, SubscriberSettings.read(properties), pipeline, log);
      subscription.begin();
    } catch (IllegalArgumentException e) {
      subscription = new Subscription(name, subscriber, SubscriberSettings.DEFAULTS, pipeline, log);
      subscription.cutOff(String.valueOf(e.getMessage()));
    }
    subscriptions.put(subscriber, subscription);
  }

  public void remove(StoreSubscriber subscriber) {
    Subscription removed;
    synchronized (this) {
      removed = subscriptions.remove(subscriber);
    }
    if (removed != null) {
      removed.close();
    }
  }

  /** Tells the registry that time has passed, so that it can notice a subscriber that hangs. */
  public void tick(long millis) {
    for (Subscription subscription : all()) {
      subscription.tick(millis);
    }
  }

  private synchronized List<Subscription> all() {
    return List.copyOf(subscriptions.values());
  }

  private Optional<Subscription> find(String name) {
    return all().stream().filter(subscription -> subscription.name.equals(name)).findAny();
  }

  private Subscription named(String name) {
    return find(name).orElseThrow(() -> new SubscriberException(name, "is not installed", true));
  }

  @Override
  public List<SubscriberStatus> subscribers() {
    List<SubscriberStatus> statuses = new ArrayList<>();
    for (Subscription subscription : all()) {
      statuses.add(subscription.status());
    }
    statuses.sort(Comparator.comparing(SubscriberStatus::name));
    return statuses;
  }

  @Override
  public StateTable table(String name, Map<String, String> options) throws InterruptedException {
    return read(Map.of(name, options)).table(name);
  }

  @Override
  public Reading read(Map<String, Map<String, String>> requests) throws InterruptedException {
    Map<Subscription, CompletableFuture<StateTable>> answers = new HashMap<>();
    List<Subscription> asked =
        all().stream().filter(each -> requests.containsKey(each.name)).toList();
    AtomicLong commit = new AtomicLong();
    // A commit can be queried a moment before it reaches the inboxes. Holding commits back here
    // keeps a request from overtaking one.
    pipeline.betweenCommits(
        () -> {
          commit.set(pipeline.snapshot().commit());
          asked.forEach(
              each -> answers.put(each, each.request(requireNonNull(requests.get(each.name)))));
        });
    Map<String, StateTable> tables = new HashMap<>();
    Map<String, SubscriberException> problems = new HashMap<>();
    for (Map.Entry<Subscription, CompletableFuture<StateTable>> answer : answers.entrySet()) {
      try {
        tables.put(answer.getKey().name, answer.getKey().await(answer.getValue()));
      } catch (SubscriberException e) {
        problems.put(answer.getKey().name, e);
      }
    }
    return new Reading(commit.get(), tables, problems);
  }

  @Override
  public void awaitIdle() throws InterruptedException {
    boolean moved = true;
    while (moved) {
      long commit = pipeline.snapshot().commit();
      moved = false;
      for (Subscription subscription : all()) {
        moved |= subscription.awaitIdle();
      }
      moved |= pipeline.snapshot().commit() != commit;
    }
  }

  @Override
  public void setPaused(String name, boolean paused) {
    named(name).setPaused(paused);
  }

  @Override
  public void close() {
    all().forEach(Subscription::close);
  }
}
