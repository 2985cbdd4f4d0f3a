package dev.millrace.journal;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Past;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreFeed;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityPath;
import dev.millrace.journal.index.Contents;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
 * The queue of work for the {@link Appender}, in order of commit. Sources of data must wait while
 * the queue is long or the disk is full.
 */
final class Backlog implements CommitHook {
  /** A commit, a drop, a cut or a request. */
  sealed interface Entry {}

  /** What a commit added. */
  static final class Commit implements Entry {
    private final List<Message> commands;
    private final List<StoreEvent> events;
    private final long bytes;
    private @Nullable Map<StoreId, List<Message>> byStore;

    Commit(List<Message> commands, List<StoreEvent> events, long bytes) {
      this.commands = commands;
      this.events = events;
      this.bytes = bytes;
    }

    List<Message> commands() {
      return commands;
    }

    List<StoreEvent> events() {
      return events;
    }

    /** Its messages, for readers. They are sorted out when the first one asks. */
    synchronized Map<StoreId, List<Message>> byStore() {
      if (byStore == null) {
        byStore =
            Stream.concat(
                    commands.stream(),
                    events.stream()
                        .filter(StoreEvent::isAddition)
                        .map(event -> new Message.AddChunk(event.store(), event.chunk())))
                .collect(
                    Collectors.groupingBy(Message::store, LinkedHashMap::new, Collectors.toList()));
      }
      return byStore;
    }
  }

  /**
   * The deletion of a whole store.
   *
   * @param recorded completes when the manifest says so, which may be long before the entry's turn
   */
  record Drop(StoreId store, CompletableFuture<Boolean> recorded) implements Entry {}

  /**
   * The deletion of some entities of a store.
   *
   * @param recorded completes when the manifest says so
   */
  record Cut(Message.DropEntities command, CompletableFuture<Boolean> recorded) implements Entry {}

  /** A request to sync, also to close the open segment, or also to end the journal. */
  enum Kind {
    SYNC,
    ROTATE,
    END
  }

  record Request(Kind kind, Set<StoreId> finished, CompletableFuture<Boolean> durable)
      implements Entry {}

  /** Waking a thread for each small commit would cost more than its work. */
  private static final long GATHER_MILLIS = 10;

  private final DiskBudget budget;
  private final AtomicLong bytes = new AtomicLong();
  private final Set<Request> unanswered = ConcurrentHashMap.newKeySet();
  private final Deque<Entry> entries = new ArrayDeque<>();
  private boolean urgent;
  private boolean ended;
  private volatile @Nullable Attachment attachment;
  private volatile @Nullable Snapshot newest;
  private volatile @Nullable ChunkStore store;
  private volatile boolean loading;
  private volatile @Nullable Past known;
  private volatile boolean draining;
  private volatile long lastCommit;

  /** The drops whose turn has not come, oldest first. */
  private final Queue<Drop> drops = new ConcurrentLinkedQueue<>();

  Backlog(DiskBudget budget) {
    this.budget = budget;
  }

  /**
   * Follows the pipeline of another store than before. Until {@link #loaded} is called, a lack of
   * room holds nobody back.
   *
   * @param past tells which of the rows that the store has already are in the journal
   */
  Attachment attachTo(Ingestor ingestor, Past past) {
    newest = null;
    store = ingestor.store();
    loading = true;
    known = past;
    try {
      return follow(ingestor);
    } finally {
      known = null;
    }
  }

  /** Follows a pipeline of the same store, from where the last one ended. */
  Attachment follow(Ingestor ingestor) {
    detach();
    Attachment attached = ingestor.attach(this);
    attachment = attached;
    return attached;
  }

  /**
   * Ends the start-up, during which a full disk holds nobody back. Otherwise a subscriber that
   * waited for room would keep the hub from starting, and nobody could then drop a recording.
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

  /**
   * Subscribers start before the journal does, and the store may have outlived an earlier journal.
   */
  @Override
  public void attached(Snapshot snapshot) {
    StoreFeed unseen = requireNonNull(store).follow(newest);
    newest = snapshot;
    for (List<Message> page = unseen.next(Long.MAX_VALUE);
        !page.isEmpty();
        page = unseen.next(Long.MAX_VALUE)) {
      addAll(page.stream().flatMap(this::unjournaled).toList(), snapshot.commit());
    }
    lastCommit = snapshot.commit();
  }

  @Override
  public void committed(Snapshot snapshot, List<Message> commands, CommitReport report) {
    Snapshot before = newest;
    newest = snapshot;
    if (commands.stream().anyMatch(Message.DropStore.class::isInstance)) {
      addWithDrops(snapshot, commands, report);
    } else if (commands.size() == 1 && commands.get(0) instanceof Message.DropEntities some) {
      add(new Cut(some, new CompletableFuture<>()), true);
    } else if (report.rows() > 0 || !commands.isEmpty()) {
      add(withoutKnownInfos(commands, before, snapshot), report.events(), report.eventBytes());
    }
    lastCommit = snapshot.commit();
  }

  private Stream<Message> unjournaled(Message message) {
    Past past = known;
    if (past == null || !(message instanceof Message.AddChunk add)) {
      return Stream.of(message);
    }
    return past.unknown(add.store(), Chunks.sortedByRowId(add.chunk()), 0).stream()
        .map(rest -> new Message.AddChunk(add.store(), rest));
  }

  /** A file that is sent again brings its info again, which is no reason to write anything. */
  private static List<Message> withoutKnownInfos(
      List<Message> commands, @Nullable Snapshot before, Snapshot after) {
    return before == null || commands.isEmpty()
        ? commands
        : commands.stream()
            .filter(
                command ->
                    !command.equals(infoIn(before, command.store()))
                        || !command.equals(infoIn(after, command.store())))
            .toList();
  }

  private static @Nullable Message infoIn(Snapshot snapshot, StoreId id) {
    StoreView view = snapshot.store(id);
    return view == null ? null : view.info();
  }

  /** Every commit up to this one is in the backlog, or has passed through it. */
  long lastCommit() {
    return lastCommit;
  }

  /**
   * A commit's events do not say whether they came before or after a drop. So a dropped store is
   * written anew from the snapshot, which has only what came after.
   */
  private synchronized void addWithDrops(
      Snapshot snapshot, List<Message> commands, CommitReport report) {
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
    long size = eventBytes + (long) commands.size() * Contents.CHUNK_OVERHEAD_BYTES;
    add(new Commit(commands, events, size), bytes.addAndGet(size) > budget.backlogBytes / 4);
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
      urgent |= hurry;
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
      return bytes.get() > budget.backlogBytes && !budget.isFailing();
    }
    return bytes.get() > budget.backlogBytes || (budget.shortage() != null && !draining);
  }

  /** Waits for entries, but no longer than given, and returns how many there are. */
  synchronized int await(long millis) throws InterruptedException {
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
    urgent = false;
    return entries.size();
  }

  /** An entry stays in the backlog, where readers find it, until its rows are somewhere else. */
  synchronized Entry first() {
    return entries.element();
  }

  synchronized void removeFirst() {
    entries.remove();
  }

  synchronized List<Entry> entries() {
    return List.copyOf(entries);
  }

  void done(Commit commit) {
    long left = bytes.addAndGet(-commit.bytes);
    if (left <= budget.backlogBytes && left + commit.bytes > budget.backlogBytes) {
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
    Message info = snapshot == null ? null : infoIn(snapshot, id);
    return info != null ? info : Message.SetStoreInfo.of(id);
  }
}
