package dev.millrace.store;

import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.Footprint;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One recording or blueprint as of one commit.
 *
 * @param rank its place in the order of first appearance
 * @param infoCommit the commit of its info, or else its first
 * @param lastCommit the last commit in which a source wrote to it
 * @param grownBytes the whole store's {@link Root.Totals#grownBytes} at that commit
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
    long grownBytes) {

  static StoreState empty(StoreId id, long rank, int partitions, long commit) {
    return new StoreState(
        id,
        rank,
        null,
        commit,
        null,
        0,
        Collections.nCopies(partitions, Shard.EMPTY),
        Horizon.NONE,
        commit,
        0);
  }

  StoreState after(Message message, long commit) {
    Message.SetStoreInfo newInfo = message instanceof Message.SetStoreInfo sent ? sent : null;
    Message.ActivateBlueprint newActivation =
        message instanceof Message.ActivateBlueprint sent ? sent : null;
    return new StoreState(
        id,
        rank,
        newInfo == null ? info : newInfo,
        newInfo == null ? infoCommit : commit,
        newActivation == null ? activation : newActivation,
        newActivation == null ? activationCommit : commit,
        shards,
        message instanceof Message.RaiseHorizon raise ? horizon.plus(raise.horizon()) : horizon,
        commit,
        grownBytes);
  }

  StoreState with(List<Shard> newShards) {
    return new StoreState(
        id,
        rank,
        info,
        infoCommit,
        activation,
        activationCommit,
        newShards,
        horizon,
        lastCommit,
        grownBytes);
  }

  StoreState losing(Horizon lost) {
    return new StoreState(
        id,
        rank,
        info,
        infoCommit,
        activation,
        activationCommit,
        shards,
        horizon.plus(lost),
        lastCommit,
        grownBytes);
  }

  StoreState seenAt(long totalGrownBytes) {
    return new StoreState(
        id,
        rank,
        info,
        infoCommit,
        activation,
        activationCommit,
        shards,
        horizon,
        lastCommit,
        totalGrownBytes);
  }

  @Nullable Entity entity(EntityPath path) {
    return shards.get(Shard.of(id, path, shards.size())).entities().get(path);
  }

  long heapBytes() {
    long idBytes =
        Footprint.object(3, 0)
            + Footprint.string(id.applicationId())
            + Footprint.string(id.recordingId());
    long bytes =
        Footprint.object(5, 40)
            + idBytes
            + Footprint.list(shards.size())
            + horizon.times().size() * 96L;
    bytes += info == null ? 0 : idBytes + 4 * Footprint.object(3, 0) + info.source().detailBytes();
    for (Shard shard : shards) {
      bytes += shard.bytes();
    }
    return bytes;
  }

  long historyBytes() {
    long bytes = 0;
    for (Shard shard : shards) {
      bytes += shard.historyBytes();
    }
    return bytes;
  }
}
