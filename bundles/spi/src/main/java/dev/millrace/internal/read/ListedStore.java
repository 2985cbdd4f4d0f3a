package dev.millrace.internal.read;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A recording or blueprint, held as a list of chunks for each entity. One thread fills it, and it
 * must not change once other threads can see it.
 */
public final class ListedStore implements ChunkSource {
  public Message.@Nullable SetStoreInfo info;
  public Message.@Nullable ActivateBlueprint activation;
  public Horizon horizon = Horizon.NONE;
  private final StoreId id;
  private final Map<EntityPath, List<ChunkHandle>> chunks = new HashMap<>();

  public ListedStore(StoreId id) {
    this.id = id;
  }

  public void add(EntityPath entity, List<ChunkHandle> more) {
    chunks.computeIfAbsent(entity, unused -> new ArrayList<>(1)).addAll(more);
  }

  @Override
  public StoreId id() {
    return id;
  }

  @Override
  public Message.@Nullable SetStoreInfo info() {
    return info;
  }

  @Override
  public Message.@Nullable ActivateBlueprint activation() {
    return activation;
  }

  @Override
  public Horizon horizon() {
    return horizon;
  }

  @Override
  public List<EntityPath> entities() {
    return List.copyOf(chunks.keySet());
  }

  @Override
  public List<ChunkHandle> chunks(EntityPath entity) {
    return Collections.unmodifiableList(chunks.getOrDefault(entity, List.of()));
  }
}
