package dev.millrace.journal;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreFeed;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.EntityPath;
import dev.millrace.journal.directory.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link Appender} has yet to do, in order. While it is long or the disk is full, sources
 * wait.
 */
final class Backlog implements CommitHook {
  /** A commit, a drop or a request. */
  sealed interface Entry {}

  record Commit(List<Message> commands, List<StoreEvent> events, long bytes) implements Entry {}

  /**
   * The end of a store.
   *
   * @param recorded completes when the manifest says so, which may be long before the entry's turn
   */
  record Drop(StoreId store, CompletableFuture<Boolean> recorded) implements Entry {}

  /** Each does what those before it do, too. */
  enum Kind {
    SYNC,
    ROTATE,
    END
  }

  record Request(Kind kind, Set<StoreId> finished, CompletableFuture<Boolean> durable)
      implements Entry {}

  /** Waking a thread for each small commit would cost more than its work. */
  private static final long GATHER_MILLIS = 10;

  private final Space space;
  private final AtomicLong bytes = new AtomicLong();
  private final Set<Request> unanswered = ConcurrentHashMap.newKeySet();
  private List<Entry> entries = new ArrayList<>();
  private boolean urgent;
  private boolean ended;
  private volatile @Nullable Attachment attachment;
  private volatile @Nullable Snapshot newest;
  private volatile @Nullable ChunkStore store;
  private volatile boolean loading;
  private volatile boolean draining;

  /** The drops whose turn has not come, oldest first. */
  private final Queue<Drop> drops = new ConcurrentLinkedQueue<>();

  Backlog(Space space) {
    this.space = space;
  }

  /** Follows a pipeline. Until {@link #loaded} is called, a lack of room holds nobody back. */
  Attachment attachTo(Ingestor ingestor) {
    if (!ingestor.store().equals(store)) {
      newest = null;
    }
    store = ingestor.store();
    loading = true;
    Attachment attached = ingestor.attach(this);
    attachment = attached;
    return attached;
  }

  /**
   * A subscriber that waited for room would keep the hub from starting, and so from making room.
   */
  void loaded() {
    loading = false;
  }

  /** Lets sources pass the disk limit, so that a stopping hub can store what it has received. */
  void drain() {
    draining = true;
    wakeSources();
  }

  void detach() {
    Attachment attached = attachment;
    attachment = null;
    if (attached != null) {
      attached.close();
    }
  }

  /** Subscribers start before the journal does, and may have logged rows already. */
  @Override
  public void attached(Snapshot snapshot) {
    StoreFeed unseen = requireNonNull(store).follow(newest);
    newest = snapshot;
    for (List<Message> page = unseen.next(Long.MAX_VALUE);
        !page.isEmpty();
        page = unseen.next(Long.MAX_VALUE)) {
      addAll(page, snapshot.commit());
    }
  }

  @Override
  public void committed(Snapshot snapshot, List<Message> commands, CommitReport report) {
    newest = snapshot;
    if (commands.stream().anyMatch(Message.DropStore.class::isInstance)) {
      addWithDrops(snapshot, commands, report);
    } else if (report.rows() > 0 || !commands.isEmpty()) {
      add(commands, report.events(), report.eventBytes());
    }
  }

  /**
   * A commit's events do not say whether they came before or after a drop. So a dropped store is
   * written anew from the snapshot, which has only what came after.
   */
  private void addWithDrops(Snapshot snapshot, List<Message> commands, CommitReport report) {
    Set<StoreId> dropped =
        commands.stream()
            .filter(Message.DropStore.class::isInstance)
            .map(Message::store)
            .collect(Collectors.toSet());
    add(
        commands.stream().filter(command -> !dropped.contains(command.store())).toList(),
        report.events().stream().filter(event -> !dropped.contains(event.store())).toList(),
        report.rows() == 0 ? 0 : report.eventBytes());
    for (StoreId id : dropped) {
      Drop drop = new Drop(id, new CompletableFuture<>());
      drops.add(drop);
      add(drop, true);
      StoreView again = snapshot.store(id);
      if (again != null) {
        List<Message> messages = new ArrayList<>();
        Stream.of(again.info(), again.activation()).filter(Objects::nonNull).forEach(messages::add);
        for (EntityPath entity : again.entities()) {
          again
              .chunks(entity)
              .forEach(chunk -> messages.add(new Message.AddChunk(id, chunk.load())));
        }
        addAll(messages, snapshot.commit());
      }
    }
  }

  private void addAll(List<Message> messages, long commit) {
    List<Message> commands = new ArrayList<>();
    List<StoreEvent> events = new ArrayList<>();
    long size = 0;
    for (Message message : messages) {
      if (message instanceof Message.AddChunk add) {
        events.add(
            new StoreEvent(StoreEvent.Kind.ADDITION, add.store(), add.chunk(), commit, null));
        size += add.chunk().bytes();
      } else {
        commands.add(message);
      }
    }
    add(commands, events, size);
  }

  private void add(List<Message> commands, List<StoreEvent> events, long eventBytes) {
    long size = eventBytes + (long) commands.size() * Summary.CHUNK_OVERHEAD_BYTES;
    add(new Commit(commands, events, size), bytes.addAndGet(size) > space.backlogBytes / 4);
  }

  /**
   * The drops that are committed and whose turn has not come. Nothing of their stores need be
   * written.
   */
  List<Drop> pendingDrops() {
    return drops.isEmpty() ? List.of() : List.copyOf(drops);
  }

  void done(Drop drop) {
    drops.remove(drop);
  }

  private synchronized void add(Entry entry, boolean hurry) {
    entries.add(entry);
    if (entries.size() == 1 || (hurry && !urgent)) {
      urgent = hurry;
      notifyAll();
    }
  }

  /** Completes once the request is done, with whether all before it is durable. */
  synchronized CompletableFuture<Boolean> request(Kind kind, Set<StoreId> finished) {
    CompletableFuture<Boolean> durable = new CompletableFuture<>();
    if (ended) {
      durable.complete(false);
    } else {
      Request request = new Request(kind, finished, durable);
      unanswered.add(request);
      add(request, true);
    }
    return durable;
  }

  void answer(Request request, boolean durable) {
    unanswered.remove(request);
    request.durable.complete(durable);
  }

  @Override
  public boolean holds() {
    if (loading) {
      return bytes.get() > space.backlogBytes && !space.isFailing();
    }
    return bytes.get() > space.backlogBytes || (space.shortage() != null && !draining);
  }

  /** Waits for entries, but no longer than given. */
  synchronized List<Entry> take(long millis) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    for (long left = millis;
        !urgent && left > 0;
        left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime())) {
      if (!entries.isEmpty() && left > GATHER_MILLIS) {
        left = GATHER_MILLIS;
        deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(left);
      }
      wait(left);
    }
    List<Entry> taken = entries;
    entries = new ArrayList<>();
    urgent = false;
    return taken;
  }

  void done(Commit commit) {
    long left = bytes.addAndGet(-commit.bytes);
    if (left <= space.backlogBytes && left + commit.bytes > space.backlogBytes) {
      wakeSources();
    }
  }

  void wakeSources() {
    Attachment attached = attachment;
    if (attached != null) {
      attached.wake();
    }
  }

  /** Says that nothing more will be written. */
  void end() {
    synchronized (this) {
      ended = true;
    }
    unanswered.forEach(request -> request.durable.complete(false));
  }

  long bytes() {
    return bytes.get();
  }

  /** The store's info as the store has it now, which each segment repeats. */
  Message info(StoreId id) {
    Snapshot snapshot = newest;
    StoreView store = snapshot == null ? null : snapshot.store(id);
    Message info = store == null ? null : store.info();
    return info != null ? info : Message.SetStoreInfo.of(id);
  }
}
