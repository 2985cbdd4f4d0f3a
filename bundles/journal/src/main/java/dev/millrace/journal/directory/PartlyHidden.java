package dev.millrace.journal.directory;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A store's part without the entities that were dropped from it, for the time until compaction has
 * rewritten its file.
 */
public record PartlyHidden(ChunkSource part, Set<EntityPath> hidden) implements ChunkSource {
  public static ChunkSource of(ChunkSource part, Set<EntityPath> hidden) {
    return hidden.isEmpty() ? part : new PartlyHidden(part, hidden);
  }

  @Override
  public StoreId id() {
    return part.id();
  }

  @Override
  public Message.@Nullable SetStoreInfo info() {
    return part.info();
  }

  @Override
  public Message.@Nullable ActivateBlueprint activation() {
    return part.activation();
  }

  @Override
  public Horizon horizon() {
    return part.horizon();
  }

  @Override
  public List<EntityPath> entities() {
    return part.entities().stream().filter(entity -> !hidden.contains(entity)).toList();
  }

  @Override
  public List<ChunkHandle> chunks(EntityPath entity) {
    return hidden.contains(entity) ? List.of() : part.chunks(entity);
  }
}
