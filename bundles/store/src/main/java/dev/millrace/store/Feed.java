package dev.millrace.store;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreFeed;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChildFrames;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.store.index.StoredChunk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Follows the store in passes. A pass lists only the names of the entities that changed, and looks
 * each up in the newest root when its turn comes, so that the feed keeps no rows in memory.
 */
final class Feed implements StoreFeed {
  private sealed interface Part {}

  private record Command(Message message) implements Part {}

  private record Rows(StoreId store, EntityPath entity, boolean isStatic) implements Part {}

  private final MemoryStore store;
  private Deque<Part> pass = new ArrayDeque<>();

  /** The current pass covers the commits after {@code position}, up to {@link #passEnd}. */
  private long position;

  private long passEnd;

  /** The commit up to which the first part has been given. */
  private long partPosition;

  /** The temporal rows that the store had been given by the end of the pass. */
  private long rowsAtPassEnd;

  private long rowsAccountedFor;
  private long skippedRows;

  Feed(MemoryStore store, Root known) {
    this.store = store;
    position = known.commit();
    passEnd = position;
    rowsAccountedFor = known.totals().temporalRows();
    rowsAtPassEnd = rowsAccountedFor;
  }

  @Override
  public List<Message> next(long maxBytes) {
    Root root = store.root();
    List<Message> messages = new ArrayList<>();
    while (messages.isEmpty() && position < root.commit()) {
      if (pass.isEmpty()) {
        plan(root);
      }
      for (long bytes = 0; bytes < Math.max(1, maxBytes) && !pass.isEmpty(); ) {
        bytes += step(root, maxBytes, messages);
      }
      if (pass.isEmpty()) {
        position = passEnd;
        skippedRows += rowsAtPassEnd - rowsAccountedFor;
        rowsAccountedFor = rowsAtPassEnd;
      }
    }
    return messages;
  }

  private void plan(Root root) {
    passEnd = root.commit();
    partPosition = position;
    rowsAtPassEnd = root.totals().temporalRows();
    pass = new ArrayDeque<>();
    List<StoreState> changed = root.states().valuesAfter(position);
    changed.sort(Comparator.comparingLong(StoreState::rank));
    List<Part> statics = new ArrayList<>();
    List<Part> history = new ArrayList<>();
    for (StoreState state : changed) {
      if (state.infoCommit() > position) {
        pass.add(
            new Command(
                Objects.requireNonNullElseGet(
                    state.info(), () -> Message.SetStoreInfo.of(state.id()))));
      }
      if (!state.id().isBlueprint()) {
        list(state, statics, history);
      }
    }
    // The blueprint that was activated last must come last.
    changed.sort(Comparator.comparingLong(StoreState::activationCommit));
    for (StoreState state : changed) {
      if (state.id().isBlueprint()) {
        list(state, pass, pass);
      }
      Message activation = state.activation();
      if (activation != null && state.activationCommit() > position) {
        pass.add(new Command(activation));
      }
    }
    pass.addAll(statics);
    pass.addAll(history);
  }

  private void list(StoreState state, Collection<Part> statics, Collection<Part> history) {
    for (Shard shard : state.shards()) {
      for (Entity entity : shard.entities().valuesAfter(position)) {
        if (entity.statics().size() + entity.staticFrames().size() > 0) {
          statics.add(new Rows(state.id(), entity.path(), true));
        }
        if (entity.tracks().size() > 0) {
          history.add(new Rows(state.id(), entity.path(), false));
        }
      }
    }
  }

  /** Gives some of the first part, and returns about the bytes that it takes. */
  private long step(Root root, long maxBytes, List<Message> messages) {
    long upTo = passEnd;
    long bytes = PartitionCommit.CHUNK_OVERHEAD_BYTES;
    if (pass.element() instanceof Command command) {
      messages.add(command.message);
    } else if (pass.element() instanceof Rows rows) {
      StoreState state = root.states().get(rows.store);
      Entity entity = state == null ? null : state.entity(rows.entity);
      List<StoredChunk> chunks =
          new ArrayList<>(entity != null && rows.isStatic ? entity.staticRows() : List.of());
      List<Track> tracks = entity == null || rows.isStatic ? List.of() : entity.tracks().values();
      upTo = Track.stretchEnd(tracks, partPosition, passEnd, maxBytes, Long.MAX_VALUE);
      for (Track track : tracks) {
        track.addChunks(chunks, partPosition, upTo);
      }
      List<Chunk> fresh = new ArrayList<>();
      for (StoredChunk stored : chunks) {
        Optional.ofNullable(stored.committed(partPosition, upTo)).ifPresent(fresh::add);
      }
      for (Chunk chunk : rows.isStatic ? ChildFrames.joinStatic(fresh) : fresh) {
        messages.add(new Message.AddChunk(rows.store, chunk));
        bytes += chunk.bytes();
        rowsAccountedFor += rows.isStatic ? 0 : chunk.rowCount();
      }
    }

    partPosition = upTo == passEnd ? position : upTo;
    if (upTo == passEnd) {
      pass.remove();
    }
    return bytes;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public long skippedRows() {
    return skippedRows;
  }
}
