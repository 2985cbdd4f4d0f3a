package dev.millrace.store;

import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One recording or blueprint as of one commit. A {@link StoreDraft} makes the next.
 *
 * @param rank its place in the order of first appearance
 * @param infoCommit the commit of its info, or else its first
 * @param lastCommit the last commit in which a source wrote to it
 * @param grownBytes the whole store's {@link Root.Totals#grownBytes} at that commit
 * @param heapBytes its own heap and that of its shards
 */
record StoreState(
    StoreId id,
    long rank,
    Message.@Nullable SetStoreInfo info,
    long infoCommit,
    Message.@Nullable ActivateBlueprint activation,
    long activationCommit,
    List<Shard> shards,
    Horizon horizon,
    long lastCommit,
    long grownBytes,
    long heapBytes,
    long historyBytes) {

  @Nullable Entity entity(EntityPath path) {
    return shards.get(Shard.of(id, path, shards.size())).entities().get(path);
  }
}
