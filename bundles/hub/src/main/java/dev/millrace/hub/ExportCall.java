package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.hub.net.JsonCodec;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.ingest.MemoryLimit;
import dev.millrace.internal.journal.DataDirectory;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.internal.query.StoreUnion;
import dev.millrace.internal.transport.Methods;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends a part of what the hub has: from the journal, and from a snapshot where there is no journal
 * or that lacks something.
 */
final class ExportCall extends ThreadedCall {
  /** About the heap that it takes to index one chunk of the journal, with its entity. */
  private static final long INDEX_BYTES_PER_CHUNK = 300;

  private final Semaphore turn;
  private final AtomicLong messages = new AtomicLong();
  private long damaged;
  private volatile boolean waiting = true;
  private volatile long progressNanos;

  /** Exports take turns, since each may index as much as the memory limit allows. */
  ExportCall(HubContext hub, ServerCall<InputStream, InputStream> call, Semaphore turn) {
    super(hub, call);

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
    progressNanos = System.nanoTime();
    waiting = false;
    try {
      if (journal == null) {
        fromMemory(excerpt);
      } else {
        fromDisk(engine, journal, excerpt, notes);
      }
    } finally {
      turn.release();
    }
    trailers.put(Methods.REFUSED, Long.toString(damaged));
    notes.addAll(excerpt.finish());
    notes(notes);
  }

  private void fromMemory(Excerpt excerpt) throws InterruptedException {
    try (MemoryLimit.Pin pin = pin("export")) {
      Snapshot snapshot = pin.snapshot();
      excerpt.copy(
          excerpt.choose(snapshot.stores().stream().map(StoreView::id).toList()).stream()
              .map(id -> requireNonNull(snapshot.store(id)))
              .toList(),
          this::sendUnchecked);
    }
  }

  /** Indexes a few stores at a time. */
  private void fromDisk(Engine engine, Journal journal, Excerpt excerpt, List<String> notes)
      throws InterruptedException {
    // What a failing disk has not taken yet is still in memory.
    boolean incomplete = !journal.catchUp() || journal.isDamaged();
    Consumer<InputException> skip =
        problem -> {
          hub.log().warnOfClient(problem.getMessage() + "; it is left out of an export");

          if (damaged++ == 0) {
            notes.add(
                problem.getMessage()
                    + (incomplete
                        ? "; it is left out unless memory has it"
                        : "; it is left out, and the next export also looks for it in memory"));
          }
        };
    long maxChunks = hub.memory().pinned() / INDEX_BYTES_PER_CHUNK;
    try (DataDirectory directory = journal.read(skip)) {
      Map<StoreId, Long> chunks = new LinkedHashMap<>();
      directory.summaries().forEach(store -> chunks.put(store.id(), store.chunks()));
      engine.store().snapshot().stores().forEach(store -> chunks.putIfAbsent(store.id(), 0L));
      for (Deque<StoreId> left = new ArrayDeque<>(excerpt.choose(List.copyOf(chunks.keySet())));
          !left.isEmpty(); ) {
        Set<StoreId> group = new LinkedHashSet<>();
        for (long count = 0;
            !left.isEmpty()
                && (group.isEmpty()
                    || count + chunks.getOrDefault(left.element(), 0L) <= maxChunks); ) {
          count += chunks.getOrDefault(left.element(), 0L);
          group.add(left.remove());
        }
        copy(
            engine, excerpt, group, directory.stores(group, excerpt::reads, maxChunks), incomplete);
      }
    } catch (LimitExceededException e) {
      throw Status.RESOURCE_EXHAUSTED
          .withDescription(
              "a recording has more chunks than the hub can index within its memory limit; narrow the export with --contents, or run `millrace optimize` on the data directory")
          .asRuntimeException();
    }
  }

  private void copy(
      Engine engine,
      Excerpt excerpt,
      Set<StoreId> group,
      List<ChunkSource> onDisk,
      boolean incomplete)
      throws InterruptedException {
    Map<StoreId, Horizon> horizons =
        onDisk.stream().collect(Collectors.toMap(ChunkSource::id, ChunkSource::horizon));
    List<StoreId> lacking =
        group.stream()
            .filter(
                id ->
                    incomplete
                        || memoryHasMore(engine.store().snapshot().store(id), horizons.get(id)))
            .toList();
    try (MemoryLimit.Pin pin = lacking.isEmpty() ? null : pin("export")) {
      StoreUnion union = new StoreUnion();
      onDisk.forEach(store -> union.add(store, entity -> true));
      for (StoreId id : lacking) {
        Optional.ofNullable(requireNonNull(pin).snapshot().store(id))
            .ifPresent(store -> union.fill(store, entity -> excerpt.reads(id, entity)));
      }
      excerpt.copy(union.stores(), this::sendUnchecked);
    }
  }

  /** That takes a journal whose oldest segments were deleted. */
  private static boolean memoryHasMore(@Nullable StoreView memory, @Nullable Horizon disk) {
    return memory != null
        && (disk == null
            || disk.lostEntities() > 0
            || disk.times().entrySet().stream()
                .anyMatch(time -> !memory.horizon().cuts(time.getKey(), time.getValue())));
  }

  private void sendUnchecked(Message message) {
    try {
      send(message);
      messages.incrementAndGet();
      progressNanos = System.nanoTime();
    } catch (InterruptedException e) {
      throw Calls.STOPPING.asRuntimeException();
    }
  }

  /** Ends an export whose client has long taken nothing, if others wait for their turn. */
  static void endStalled(List<ExportCall> exports) {
    for (ExportCall export :
        exports.stream().anyMatch(each -> each.waiting) ? exports : List.<ExportCall>of()) {
      if (!export.waiting
          && !export.call.isReady()
          && System.nanoTime() - export.progressNanos > TimeUnit.SECONDS.toNanos(10)) {
        export.end(
            Status.ABORTED.withDescription(
                "the export was not read for 10 s while another was waiting"));
      }
    }
  }

  @Override
  HubStatus.Client status() {
    return new HubStatus.Client(address, "export", messages.get(), 0, 0);
  }
}
