package dev.millrace.journal;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.Chunk;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.log.Log;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Loads the newest rows into an empty store, so that viewers and subscribers find what was there
 * before the restart. Queries need none of it, so the work is capped, and does not grow with the
 * journal.
 */
final class RecentRowsLoader {
  private static final long MAX_BYTES = 256 << 20;

  /**
   * The most parts that the loaded stores may have together. The newest store is loaded however
   * many it has.
   */
  private static final int MAX_PARTS = 256;

  /** How far back a store's last values are looked for. Its static data is found wherever it is. */
  private static final int MAX_OLDER_PARTS = 32;

  private static final long BATCH_BYTES = 1 << 20;

  private final Placements placements;
  private final MemoryBudget memory;
  private final Function<Placements.Placed, ChunkSource> files;
  private final Set<StoreId> stores = new HashSet<>();

  /** The parts that are loaded whole, oldest first. */
  private final Deque<Placements.Placed> recent = new ArrayDeque<>();

  /** The parts of which only static data and last values are loaded. */
  private final Set<Segment.Part> older = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The stores that have parts of which nothing is loaded. */
  private final Set<StoreId> skipped = new HashSet<>();

  private int partCount;
  private boolean loaded;
  private boolean metLargeChunks;

  RecentRowsLoader(
      Placements placements, MemoryBudget memory, Function<Placements.Placed, ChunkSource> files) {
    this.placements = placements;
    this.memory = memory;
    this.files = files;
    chooseRecent();
    addBlueprints();
    Map<StoreId, Long> recentParts =
        recent.stream()
            .collect(Collectors.groupingBy(place -> place.part().store(), Collectors.counting()));
    for (StoreId store : stores) {
      List<Placements.Placed> places = placements.of(store);
      int end = places.size() - recentParts.getOrDefault(store, 0L).intValue();
      for (int i = 0; i < end; i++) {
        if (i >= end - MAX_OLDER_PARTS || places.get(i).part().hasStatic()) {
          older.add(places.get(i).part());
        } else {
          skipped.add(store);
        }
      }
    }
  }

  private void chooseRecent() {
    List<Segment> segments = placements.manifest.segments();
    long room = Math.min(MAX_BYTES, memory.history());
    for (int i = segments.size() - 1; i >= 0 && room > 0; i--) {
      List<Segment.Part> parts = segments.get(i).liveParts();
      for (int k = parts.size() - 1; k >= 0 && room > 0; k--) {
        if (admits(parts.get(k).store()) && segments.get(i).state() != Segment.State.CHECKPOINT) {
          recent.addFirst(new Placements.Placed(segments.get(i), parts.get(k)));
          room -= parts.get(k).memoryBytes();
        }
      }
    }
  }

  private boolean admits(StoreId store) {
    int parts = placements.of(store).size();
    if ((stores.isEmpty() || partCount + parts <= MAX_PARTS) && stores.add(store)) {
      partCount += parts;
    }
    return stores.contains(store);
  }

  /** Each application's latest blueprint, which a viewer needs to lay out its recordings. */
  private void addBlueprints() {
    Set<String> applications =
        stores.stream().map(StoreId::applicationId).collect(Collectors.toCollection(HashSet::new));
    List<StoreId> ids = placements.ids();
    for (int i = ids.size() - 1; i >= 0; i--) {
      StoreId id = ids.get(i);
      if (id.isBlueprint()
          && applications.contains(id.applicationId())
          && placements.of(id).stream()
              .anyMatch(place -> files.apply(place).activation() != null)) {
        applications.remove(id.applicationId());
        stores.add(id);
      }
    }
  }

  /**
   * Whether the store has outlived an earlier journal of this directory. Subscribers alone give a
   * store no info.
   */
  boolean findsLoaded(Snapshot now) {
    return now.stores().stream()
        .anyMatch(view -> view.info() != null && !placements.of(view.id()).isEmpty());
  }

  IngestStats load(CommitHook.Attachment target, DamagePolicy skip, Log log)
      throws InterruptedException {
    loaded = true;
    LastingState state = new LastingState(Math.min(MAX_BYTES, memory.lasting()), stores);
    state.read(
        placements.manifest.segments(),
        place -> older.contains(place.part()),
        this::withoutLargeChunks);

    Deque<Sized> messages = new ArrayDeque<>();
    state.drainTo(message -> messages.add(Sized.of(message)));
    skipped.forEach(
        store -> messages.add(Sized.of(new Message.RaiseHorizon(store, Horizon.UNKNOWN_LOSS))));
    IngestStats stats =
        target.replay(
            maxMessages -> {
              while (messages.isEmpty() && !recent.isEmpty()) {
                list(withoutLargeChunks(recent.remove()), messages);
              }
              return messages.isEmpty() ? null : nextBatch(messages, maxMessages);
            },
            skip);
    if (metLargeChunks) {
      log.warn(
          "chunks that are too large for this ‹memory-limit› are not loaded, and stay on disk");
    }
    return stats;
  }

  private ChunkSource withoutLargeChunks(Placements.Placed place) {
    ChunkSource part = files.apply(place);
    ChunkSource rest = LargeChunks.without(place, part, memory);
    metLargeChunks |= !rest.equals(part);
    return rest;
  }

  /**
   * A subscriber may have logged to a store before the journal was loaded. Such a store is marked
   * as incomplete, so that readers do not take the rows in memory for all of it.
   */
  void markUnloaded(Snapshot now, CommitHook.Attachment target) throws InterruptedException {
    Iterator<Message> marks =
        now.stores().stream()
            .filter(view -> view.info() == null)
            .map(StoreView::id)
            .filter(id -> (!loaded || !stores.contains(id)) && !placements.of(id).isEmpty())
            .<Message>map(id -> new Message.RaiseHorizon(id, Horizon.UNKNOWN_LOSS))
            .iterator();
    if (marks.hasNext()) {
      target.replay(
          unused -> marks.hasNext() ? MessageBatch.of(List.of(marks.next())) : null,
          DamagePolicy.STOP);
    }
  }

  /** A message that is loaded when a worker decodes it. */
  private record Sized(Supplier<List<Message>> messages, long bytes) {
    static Sized of(Message message) {
      return new Sized(
          () -> List.of(message),
          message instanceof Message.AddChunk add ? add.chunk().bytes() : 0);
    }
  }

  private static void list(ChunkSource part, Deque<Sized> messages) {
    messages.add(
        Sized.of(
            Objects.requireNonNullElseGet(part.info(), () -> Message.SetStoreInfo.of(part.id()))));
    if (!part.horizon().isNone()) {
      messages.add(Sized.of(new Message.RaiseHorizon(part.id(), part.horizon())));
    }
    List<ChunkHandle> chunks =
        part.entities().stream()
            .flatMap(entity -> part.chunks(entity).stream())
            .collect(Collectors.toCollection(ArrayList::new));
    // In the order of logging, so that collection takes the oldest rows of all entities first.
    chunks.sort(Comparator.comparing(chunk -> requireNonNull(chunk.rowIds()).first()));
    chunks.forEach(
        chunk -> messages.add(new Sized(() -> load(part.id(), chunk), chunk.loadedBytes())));
    Optional.ofNullable(part.activation()).map(Sized::of).ifPresent(messages::add);
  }

  /**
   * Marks the store in memory as incomplete in two cases: when the chunk is damaged and so loads
   * empty, and when it has a column of only nulls. The store removes such a column, which changes
   * the chunk's key.
   */
  private static List<Message> load(StoreId store, ChunkHandle handle) {
    Chunk chunk = handle.load();
    Message rows = new Message.AddChunk(store, chunk);
    return IntStream.range(0, chunk.schema().componentCount())
            .anyMatch(i -> chunk.cells(i).nullCount() == chunk.rowCount())
        ? List.of(rows, new Message.RaiseHorizon(store, Horizon.UNKNOWN_LOSS))
        : List.of(rows);
  }

  private static MessageBatch nextBatch(Deque<Sized> messages, int maxMessages) {
    List<Sized> batch = new ArrayList<>();
    long bytes = 0;
    while (!messages.isEmpty() && batch.size() < maxMessages && bytes < BATCH_BYTES) {
      bytes += messages.element().bytes;
      batch.add(messages.remove());
    }
    return new Batch(batch, bytes);
  }

  private record Batch(List<Sized> messages, long bytes) implements MessageBatch {
    @Override
    public int messageCount() {
      return messages.size();
    }

    @Override
    public void decode(Sink sink) {
      messages.forEach(sized -> sized.messages.get().forEach(sink::accept));
    }
  }
}
