package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MemoryLimit;
import dev.millrace.api.journal.DataDirectory;
import dev.millrace.api.journal.Journal;
import dev.millrace.api.journal.Journals;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Selection;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.hub.net.JsonCodec;
import dev.millrace.hub.net.Methods;
import dev.millrace.query.Excerpt;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Sends a part of what the hub has: from the journal, which has all that memory has, or else from a
 * snapshot.
 */
final class ExportCall extends Call {
  /** About the heap that it takes to index one chunk of the journal, with its entity. */
  private static final long INDEX_BYTES_PER_CHUNK = 400;

  private static final int MAX_NOTES = 2;

  private final @Nullable Journals journals;
  private final Semaphore turn;

  /** Exports take turns, since each may index as much as the memory limit allows. */
  ExportCall(
      HubContext hub,
      ServerCall<InputStream, InputStream> call,
      @Nullable Journals journals,
      Semaphore turn) {
    super(hub, call);
    this.journals = journals;
    this.turn = turn;
  }

  @Override
  void serve() throws InterruptedException {
    Excerpt excerpt = new Excerpt(JsonCodec.read(request(), Selection.class), ChunkLimits.DEFAULT);
    Engine engine = hub.gate().await();
    Journal journal = hub.journal();
    List<String> notes = new ArrayList<>();
    while (!turn.tryAcquire(100, TimeUnit.MILLISECONDS)) {
      requireOpen();
    }
    try {
      if (journal == null || journals == null) {
        fromMemory(engine, excerpt);
      } else {
        journal.sync(Set.of());
        fromDisk(journals, excerpt, notes);
      }
    } finally {
      turn.release();
    }
    notes.addAll(excerpt.finish());
    notes.stream().limit(MAX_NOTES).forEach(this::note);
    if (notes.size() > MAX_NOTES) {
      note("there are " + (notes.size() - MAX_NOTES) + " more such notes");
    }
  }

  private void fromMemory(Engine engine, Excerpt excerpt) {
    Status tooOld =
        Status.ABORTED.withDescription(
            "the export fell too far behind the data that keeps arriving, and the hub has no journal to read from; select less, or raise --memory-limit");
    try (MemoryLimit.Pin pin = engine.memory().pin(() -> end(tooOld))) {
      Snapshot snapshot = pin.snapshot();
      excerpt.copy(
          excerpt.choose(snapshot.stores().stream().map(StoreView::id).toList()).stream()
              .map(id -> requireNonNull(snapshot.store(id)))
              .toList(),
          this::sendUnchecked);
    }
  }

  /** Indexes a few stores at a time. */
  private void fromDisk(Journals service, Excerpt excerpt, List<String> notes) {
    DamagePolicy skip =
        DamagePolicy.skip(
            problem -> {
              hub.log().warnOfClient(problem.getMessage() + "; it is left out of an export");
              if (notes.size() <= MAX_NOTES) {
                notes.add(problem.getMessage() + "; it is left out");
              }
            });
    long maxChunks = hub.memory().pinned() / INDEX_BYTES_PER_CHUNK;
    try (DataDirectory directory = service.read(hub.settings().storage().directory(), skip)) {
      Map<StoreId, Long> chunks = new LinkedHashMap<>();
      directory.summaries().forEach(store -> chunks.put(store.id(), store.chunks()));
      for (Deque<StoreId> left = new ArrayDeque<>(excerpt.choose(List.copyOf(chunks.keySet())));
          !left.isEmpty(); ) {
        Set<StoreId> group = new HashSet<>();
        for (long count = 0;
            !left.isEmpty()
                && (group.isEmpty()
                    || count + chunks.getOrDefault(left.element(), 0L) <= maxChunks); ) {
          count += chunks.getOrDefault(left.element(), 0L);
          group.add(left.remove());
        }
        AtomicLong indexed = new AtomicLong();
        excerpt.copy(
            directory.stores(
                group,
                (store, entity) -> {
                  boolean wanted = excerpt.reads(store, entity);
                  if (wanted && indexed.incrementAndGet() > maxChunks) {
                    throw Status.RESOURCE_EXHAUSTED
                        .withDescription(
                            Methods.brief(
                                "recording "
                                    + store
                                    + " has more chunks than the hub can index within its memory limit;"
                                    + " narrow the export with --contents, or run `millrace optimize` on the data directory"))
                        .asRuntimeException();
                  }
                  return wanted;
                }),
            this::sendUnchecked);
      }
    }
  }

  private void sendUnchecked(Message message) {
    try {
      send(message);
    } catch (InterruptedException e) {
      throw Calls.STOPPING.asRuntimeException();
    }
  }
}
