package dev.millrace.spark.read;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A view of a recording that lists only some of its entities. Clears logged to the other entities
 * still apply. Not thread-safe.
 */
class Narrowed implements ChunkSource {
  private final ChunkSource source;
  private final List<EntityPath> entities;
  private final Map<List<Object>, Optional<CellRef>> staticCells = new HashMap<>();

  Narrowed(ChunkSource source, Collection<EntityPath> entities) {
    this.source = source;
    this.entities = List.copyOf(entities);
  }

  @Override
  public StoreId id() {
    return source.id();
  }

  @Override
  public Message.@Nullable SetStoreInfo info() {
    return source.info();
  }

  @Override
  public Message.@Nullable ActivateBlueprint activation() {
    return null;
  }

  @Override
  public List<EntityPath> entities() {
    return entities;
  }

  @Override
  public List<Timeline> timelines() {
    return source.timelines();
  }

  @Override
  public List<ChunkHandle> chunks(EntityPath entity) {
    return source.chunks(entity);
  }

  /** Cached, because a query asks for the same cell several times. */
  @Override
  public @Nullable CellRef staticCell(EntityPath entity, String component) {
    return staticCells
        .computeIfAbsent(
            List.of(entity, component),
            unused -> Optional.ofNullable(ChunkSource.super.staticCell(entity, component)))
        .orElse(null);
  }
}
