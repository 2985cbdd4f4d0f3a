package dev.millrace.store;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.RowRun;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers from one store's state, through its indexes. */
final class StoreReader implements StoreView {
  private final StoreState state;
  private final long commit;

  StoreReader(StoreState state, long commit) {
    this.state = state;
    this.commit = commit;
  }

  @Override
  public StoreId id() {
    return state.id();
  }

  @Override
  public Message.@Nullable SetStoreInfo info() {
    return state.info();
  }

  @Override
  public Message.@Nullable ActivateBlueprint activation() {
    return state.activation();
  }

  @Override
  public long bytes() {
    return state.heapBytes();
  }

  @Override
  public boolean mayHaveClears() {
    for (int i = 0; i < state.shards().size(); i++) {
      if (state.shards().get(i).hadClears()) {
        return true;
      }
    }
    return false;
  }

  private List<Entity> allEntities() {
    List<Entity> entities = new ArrayList<>();
    for (Shard shard : state.shards()) {
      entities.addAll(shard.entities().values());
    }
    return entities;
  }

  private List<Track> tracks(EntityPath path) {
    Entity entity = state.entity(path);
    return entity == null ? List.of() : entity.tracks().values();
  }

  @Override
  public List<EntityPath> entities() {
    List<EntityPath> paths = new ArrayList<>();
    for (Entity entity : allEntities()) {
      paths.add(entity.path());
    }
    return paths;
  }

  @Override
  public List<ChunkHandle> chunks(EntityPath path) {
    Entity entity = state.entity(path);
    List<ChunkHandle> chunks = new ArrayList<>(entity == null ? List.of() : entity.staticRows());
    for (Track track : tracks(path)) {
      track.addChunks(chunks, 0, commit);
    }
    return chunks;
  }

  @Override
  public @Nullable CellRef staticCell(EntityPath path, String component) {
    Entity entity = state.entity(path);
    return entity == null ? null : entity.staticCell(component);
  }

  @Override
  public @Nullable CellRef latestCell(
      EntityPath path, String component, String timeline, long time) {
    CellRef best = null;
    for (Track track : tracks(path)) {
      best = CellRef.later(best, track.latest(component, timeline, time), timeline);
    }
    return best;
  }

  @Override
  public List<RowRun> runs(EntityPath path, String timeline, TimeRange range) {
    List<RowRun> runs = new ArrayList<>();
    for (Track track : tracks(path)) {
      track.addRuns(timeline, range, runs);
    }
    return runs;
  }

  @Override
  public Horizon horizon() {
    return state.horizon();
  }
}
