package dev.millrace.store;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.arrow.Footprint;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One recording or blueprint as of one commit.
 *
 * @param rank its place in the order of first appearance
 */
record StoreState(
    StoreId id,
    long rank,
    Message.@Nullable SetStoreInfo info,
    Message.@Nullable ActivateBlueprint activation,
    List<Shard> shards,
    CommitLog log) {

  static StoreState empty(StoreId id, long rank, int partitions) {
    return new StoreState(
        id, rank, null, null, Collections.nCopies(partitions, Shard.EMPTY), CommitLog.EMPTY);
  }

  StoreState after(Message command) {
    return new StoreState(
        id,
        rank,
        command instanceof Message.SetStoreInfo newInfo ? newInfo : info,
        command instanceof Message.ActivateBlueprint newActivation ? newActivation : activation,
        shards,
        log);
  }

  StoreState with(List<Shard> newShards, long commit, long addedBytes) {
    return new StoreState(id, rank, info, activation, newShards, log.plus(commit, addedBytes));
  }

  long heapBytes() {
    long idBytes =
        Footprint.object(3, 0)
            + Footprint.string(id.applicationId())
            + Footprint.string(id.recordingId());
    long bytes = Footprint.object(5, 8) + idBytes + Footprint.list(shards.size()) + log.heapBytes();
    bytes += info == null ? 0 : idBytes + 4 * Footprint.object(3, 0);
    for (Shard shard : shards) {
      bytes += shard.bytes();
    }
    return bytes;
  }
}
