package dev.millrace.journal;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.journal.directory.Summary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link Appender} has yet to do, in order. While it is long or the disk is full, sources
 * wait.
 */
final class Backlog implements CommitHook {
  /** A commit, or a request. */
  sealed interface Entry {}

  record Commit(List<Message> commands, List<StoreEvent> events, long bytes) implements Entry {}

  /** Each does what those before it do, too. */
  enum Kind {
    SYNC,
    ROTATE,
    END
  }

  record Request(Kind kind, Set<StoreId> finished, CompletableFuture<Boolean> durable)
      implements Entry {
    boolean await() throws InterruptedException {
      return await(Duration.ofNanos(Long.MAX_VALUE));
    }

    boolean await(Duration deadline) throws InterruptedException {
      try {
        return durable.get(deadline.toNanos(), TimeUnit.NANOSECONDS);
      } catch (ExecutionException | TimeoutException e) {
        return false;
      }
    }
  }

  /** Waking a thread for each small commit would cost more than its work. */
  private static final long GATHER_MILLIS = 10;

  private final Space space;
  private final AtomicLong bytes = new AtomicLong();
  private final List<Request> unanswered = new ArrayList<>();
  private List<Entry> entries = new ArrayList<>();
  private boolean urgent;
  private boolean ended;
  private volatile @Nullable Attachment attachment;
  private volatile @Nullable Snapshot newest;

  Backlog(Space space) {
    this.space = space;
  }

  void attachTo(Ingestor ingestor) {
    attachment = ingestor.attach(this);
  }

  void detach() {
    Attachment attached = attachment;
    attachment = null;
    if (attached != null) {
      attached.close();
    }
    newest = null;
  }

  @Override
  public void committed(Snapshot snapshot, List<Message> commands, CommitReport report) {
    newest = snapshot;
    if (report.rows() > 0 || !commands.isEmpty()) {
      long size = report.eventBytes() + (long) commands.size() * Summary.CHUNK_OVERHEAD_BYTES;
      add(
          new Commit(commands, report.events(), size),
          bytes.addAndGet(size) > space.backlogBytes / 4);
    }
  }

  private synchronized void add(Entry entry, boolean hurry) {
    entries.add(entry);
    if (entries.size() == 1 || (hurry && !urgent)) {
      urgent = hurry;
      notifyAll();
    }
  }

  synchronized Request request(Kind kind, Set<StoreId> finished) {
    Request request = new Request(kind, finished, new CompletableFuture<>());
    if (ended) {
      request.durable.complete(false);
    } else {
      unanswered.removeIf(earlier -> earlier.durable.isDone());
      unanswered.add(request);
      add(request, true);
    }
    return request;
  }

  @Override
  public boolean holds() {
    return bytes.get() > space.backlogBytes || space.shortage() != null;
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
  synchronized void end() {
    ended = true;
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
