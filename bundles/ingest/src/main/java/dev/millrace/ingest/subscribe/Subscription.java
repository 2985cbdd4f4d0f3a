package dev.millrace.ingest.subscribe;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.subscribe.DerivedLog;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberContext;
import dev.millrace.api.subscribe.SubscriberException;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.chunk.text.Sizes;
import dev.millrace.ingest.Collector;
import dev.millrace.ingest.CommitListener;
import dev.millrace.ingest.Faults;
import dev.millrace.ingest.Pipeline;
import dev.millrace.internal.log.Log;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Runs one subscriber on its own thread, from its start until it is removed or cut off. Commits
 * wait for it in an {@link Inbox}, so a slow or broken subscriber never runs on a thread of the
 * pipeline.
 */
final class Subscription implements CommitListener, SubscriberContext {
  /** How long removal waits for the call that is under way, before and after interrupting it. */
  private static final long GRACE_MILLIS = 1000;

  final String name;
  private final SubscriberSettings settings;
  private final Pipeline pipeline;
  private final Log log;
  private final Inbox inbox;
  private final EventFilter filter;
  private final Caller caller;
  private final Thread thread;
  private final CompletableFuture<String> ended = new CompletableFuture<>();

  /**
   * The store as of the events being delivered. Null while the subscriber is paused and once it has
   * ended, so that no old data is kept alive.
   */
  private volatile @Nullable Snapshot snapshot;

  private volatile @Nullable String failure;
  private volatile long stateBytes;
  private volatile boolean starting = true;
  private volatile boolean syncing;
  private volatile boolean paused;
  private volatile boolean recovering;
  private volatile boolean attached;

  /** Null unless the subscriber has opened its log. */
  private volatile @Nullable SubscriberLog derived;

  // Used by the subscriber's thread alone.
  private final EventBatcher events;
  private boolean knowsData;

  Subscription(
      String name,
      StoreSubscriber subscriber,
      SubscriberSettings settings,
      Pipeline pipeline,
      Log log) {
    this.name = name;
    this.settings = settings;
    this.pipeline = pipeline;
    this.log = log;

    this.inbox = new Inbox(settings);
    this.filter = new EventFilter(settings);
    this.events = new EventBatcher(filter, this::call);
    this.caller = new Caller(name, subscriber, settings.partitioned());
    this.thread = Faults.daemon(this::serve, "millrace-subscriber-" + name);
  }

  void begin() {
    pipeline.attach(this);
    thread.start();
  }

  @Override
  public void attached(Snapshot current) {
    attached = true;
    if (!recovering) {
      inbox.startFrom(current);
    }
  }

  /**
   * Holds back the commits while a journal is loaded, and then delivers one snapshot, in which
   * {@link EarlierRows} can find all that the subscriber logged before. A subscriber that may have
   * received rows already gets the commits as usual, because it may not be able to reset.
   */
  @Override
  public void recovering(boolean underWay, Snapshot current) {
    if (underWay) {
      recovering = recovering || !attached || new OwnRows(name).areAllOf(current);
    } else if (recovering) {
      recovering = false;
      attached(current);
    }
  }

  @Override
  public void committed(
      Snapshot current,
      List<Message> commands,
      CommitReport report,
      @Nullable CommitListener origin) {
    if (!recovering) {
      inbox.add(current, equals(origin) ? deletionsOf(report) : report, origin != null);
    }
  }

  /**
   * Reduces a commit of the subscriber's own rows to its deletions. The additions must not fill its
   * own queue, but they may have replaced static cells that it knows of.
   */
  private static CommitReport deletionsOf(CommitReport report) {
    List<StoreEvent> deletions =
        report.events().stream().filter(event -> !event.isAddition()).toList();
    return new CommitReport(
        0, 0, deletions, deletions.stream().mapToLong(event -> event.chunk().bytes()).sum());
  }

  @Override
  public long pinnedBytes(Snapshot current) {
    Snapshot held = snapshot;
    return Math.max(inbox.queuedBytes(), held == null ? 0 : Collector.pinnedBy(held, current));
  }

  @Override
  public long stateBytes() {
    return stateBytes;
  }

  @Override
  public boolean holdsLanes() {
    return inbox.isFull();
  }

  @Override
  public boolean holds() {
    return inbox.holds();
  }

  @Override
  public Snapshot snapshot() {
    return Objects.requireNonNullElseGet(snapshot, pipeline::snapshot);
  }

  @Override
  public DerivedLog openLog() {
    if (!starting || !thread.equals(Thread.currentThread())) {
      throw new IllegalStateException("a subscriber opens its log within start()");
    }
    SubscriberLog opened = derived;
    if (opened == null) {
      opened =
          new SubscriberLog(
              new OwnRows(name), pipeline.openLane(this), ended::isDone, () -> end("was removed"));
      filter.own = opened.own;
      derived = opened;
    }
    return opened;
  }

  private void serve() {
    try {
      caller.call(subscriber -> subscriber.start(this));
      starting = false;
      for (Inbox.Work work = inbox.take(); work != null; work = inbox.take()) {
        perform(work);
      }

    } catch (Throwable thrown) {
      cutOff(
          Faults.describe(
              thrown instanceof ExecutionException wrapped
                  ? requireNonNull(wrapped.getCause())
                  : thrown));
    } finally {
      snapshot = null;
      events.discard();
    }
  }

  private void perform(Inbox.Work work) throws InterruptedException, ExecutionException {
    Snapshot next = work.snapshot();
    if (next != null) {
      snapshot = next;
      if (work.replay()) {
        replay(next);
      }
      deliver(work.commits());
      knowsData &= next.bytes() > 0;
      weigh();
    }
    if (work.request() != null) {
      work.request().run();
    }
    snapshot = paused ? null : snapshot;
  }

  private void replay(Snapshot from) throws InterruptedException, ExecutionException {
    syncing = true;
    SubscriberLog opened = derived;
    if (opened != null) {
      opened.beginReplay(from);
    }
    if (knowsData) {
      caller.call(StoreSubscriber::reset);
    }
    events.offerAll(from);
    events.flush();
    if (opened != null) {
      opened.endReplay();
    }
    syncing = false;
  }

  /**
   * Delivers commits, and frees their room in the queue as it goes, so that waiting sources can go
   * on early.
   */
  private void deliver(List<CommitReport> commits) throws InterruptedException, ExecutionException {
    long bytes = 0;
    for (int i = 0; i < commits.size(); i++) {
      CommitReport commit = commits.set(i, Inbox.DELIVERED);
      for (StoreEvent event : commit.events()) {
        events.offer(event);
      }
      bytes += commit.eventBytes();
      if (i == commits.size() - 1 || bytes >= settings.queueBytes() / 4) {
        events.flush();
        if (inbox.delivered(bytes, commit.events().get(0).commit())) {
          pipeline.wake();
        }
        bytes = 0;
      }
    }
  }

  private void call(List<StoreEvent> batch) throws InterruptedException, ExecutionException {
    if (ended.isDone()) {
      throw new InterruptedException();
    }
    if (!batch.isEmpty()) {
      knowsData = true;
      caller.deliver(batch);
      weigh();
    }
  }

  private void weigh() {
    caller.call(subscriber -> stateBytes = Math.max(0, subscriber.heapBytes()));
    if (stateBytes > pipeline.maxStateBytes()) {
      try {
        caller.call(StoreSubscriber::reset);
      } finally {
        // The size is the cause to report, even if the subscriber cannot reset and throws.
        cutOff("has a state of " + Sizes.text(stateBytes) + ", over half of the memory limit");
      }
    }
  }

  /**
   * Asks for the subscriber's table as of the latest commit. Call this within {@link
   * Pipeline#betweenCommits}.
   */
  CompletableFuture<StateTable> request(Map<String, String> options) {
    CompletableFuture<StateTable> answer = new CompletableFuture<>();
    if (paused) {
      answer.completeExceptionally(new SubscriberException(name, "is paused", true));
    } else {
      inbox.request(() -> caller.call(subscriber -> answer(subscriber, options, answer)));
    }
    return answer;
  }

  /** Waits for the answer to a {@link #request}. */
  StateTable await(CompletableFuture<StateTable> answer) throws InterruptedException {
    try {
      CompletableFuture.anyOf(answer, ended).get();
      if (!answer.isDone()) {
        throw new SubscriberException(name, ended.get(), false);
      }
      return answer.get();
    } catch (ExecutionException e) {
      throw (SubscriberException) requireNonNull(e.getCause());
    }
  }

  private void answer(
      StoreSubscriber subscriber,
      Map<String, String> options,
      CompletableFuture<StateTable> answer) {
    try {
      StateTable table = subscriber.table(Map.copyOf(options));
      if (table == null) {
        answer.completeExceptionally(new SubscriberException(name, "publishes no table", true));
      } else {
        answer.complete(table);
      }
    } catch (IllegalArgumentException e) {
      answer.completeExceptionally(
          new SubscriberException(name, "refuses: " + e.getMessage(), true));
    }
  }

  synchronized void setPaused(boolean pause) {
    if (pause != paused && !ended.isDone()) {
      paused = pause;
      if (pause) {
        pipeline.pause(this);
        inbox.request(() -> {});
      } else {
        pipeline.attach(this);
      }
    }
  }

  /**
   * Waits until the subscriber is idle and its logged rows are committed. Returns whether any
   * waiting was needed.
   */
  boolean awaitIdle() throws InterruptedException {
    boolean waited = inbox.awaitIdle();
    SubscriberLog opened = derived;
    return (opened != null && opened.awaitCommitted()) || waited;
  }

  void tick(long millis) {
    SubscriberLog opened = derived;
    if (opened != null) {
      opened.tick(millis);
    }
    if (caller.tick(millis, opened != null && opened.isLogging()) >= settings.timeoutMillis()) {
      cutOff("has not returned from a call for " + settings.timeoutMillis() + " ms");
    } else if (inbox.isFlooded()) {
      cutOff("and another subscriber feed each other faster than they work");
    }
  }

  /**
   * Ends a subscriber that has failed. The warning is logged first, before any thread that waits
   * for the subscriber goes on.
   */
  synchronized void cutOff(String problem) {
    if (!ended.isDone()) {
      failure = problem;
      log.warn("subscriber '" + name + "' " + problem + ", and is cut off");
      end("was cut off: it " + problem);
      interrupt();
    }
  }

  private synchronized void end(String reason) {
    ended.complete(reason);
    pipeline.detach(this);
    inbox.close();
  }

  private void interrupt() {
    caller.interrupt();
    thread.interrupt();
  }

  /**
   * Ends the subscriber, and waits for its current call to return. A call that hangs is
   * interrupted, and then abandoned.
   */
  void close() {
    boolean healthy = failure == null && !thread.equals(Thread.currentThread());
    end("was removed");

    try {
      if (healthy) {
        thread.join(GRACE_MILLIS);
        interrupt();
        thread.join(GRACE_MILLIS);
        caller.awaitEnd(GRACE_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      caller.interrupt();
    }
  }

  SubscriberStatus status() {
    SubscriberStatus.State state =
        failure != null
            ? SubscriberStatus.State.FAILED
            : paused
                ? SubscriberStatus.State.PAUSED
                : inbox.holds()
                    ? SubscriberStatus.State.HOLDING
                    : syncing ? SubscriberStatus.State.SYNCING : SubscriberStatus.State.RUNNING;
    return new SubscriberStatus(
        name,
        state,
        inbox.lagCommits(),
        inbox.queuedBytes(),
        caller.events.sum(),
        caller.busyNanos.sum(),
        inbox.resyncs(),
        failure);
  }
}
