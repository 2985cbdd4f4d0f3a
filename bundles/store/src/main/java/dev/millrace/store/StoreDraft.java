package dev.millrace.store;

import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.arrow.Footprint;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the next state of one recording or blueprint while a commit is published. Only one thread
 * publishes, so this must be quick: the byte totals are updated by difference, and unchanged shards
 * are not examined.
 */
final class StoreDraft {
  private final StoreState before;
  private final Shard[] shards;
  private Message.@Nullable SetStoreInfo info;
  private long infoCommit;
  private Message.@Nullable ActivateBlueprint activation;
  private long activationCommit;
  private Horizon horizon;
  private long lastCommit;
  private long heapBytes;
  private long historyBytes;

  StoreDraft(StoreState before) {
    this.before = before;
    this.shards = new Shard[before.shards().size()];
    before.shards().toArray(shards);
    this.info = before.info();
    this.infoCommit = before.infoCommit();
    this.activation = before.activation();
    this.activationCommit = before.activationCommit();
    this.horizon = before.horizon();
    this.lastCommit = before.lastCommit();
    this.heapBytes = before.heapBytes();
    this.historyBytes = before.historyBytes();
  }

  /** Starts the draft of a recording or blueprint that is new in this commit. */
  static StoreDraft first(StoreId id, long rank, int partitions, long commit) {
    List<Shard> shards = Collections.nCopies(partitions, Shard.EMPTY);
    StoreDraft draft =
        new StoreDraft(
            new StoreState(id, rank, null, commit, null, 0, shards, Horizon.NONE, commit, 0, 0, 0));
    draft.heapBytes = Footprint.object(5, 56) + idBytes(id) + Footprint.list(partitions);
    return draft;
  }

  private static long idBytes(StoreId id) {
    return Footprint.object(3, 0)
        + Footprint.string(id.applicationId())
        + Footprint.string(id.recordingId());
  }

  private static long infoBytes(Message.@Nullable SetStoreInfo info) {
    return info == null
        ? 0
        : idBytes(info.store()) + 4 * Footprint.object(3, 0) + info.source().detailBytes();
  }

  /** Applies a message. For a chunk, this only notes the commit. */
  void take(Message message, long commit) {
    lastCommit = commit;
    if (message instanceof Message.SetStoreInfo sent) {
      heapBytes += infoBytes(sent) - infoBytes(info);
      info = sent;
      infoCommit = commit;
    } else if (message instanceof Message.ActivateBlueprint sent) {
      activation = sent;
      activationCommit = commit;
    } else if (message instanceof Message.RaiseHorizon sent) {
      lose(sent.horizon());
    }
  }

  void take(int partition, ShardWriter.Result result) {
    heapBytes += result.shard().bytes() - shards[partition].bytes();
    historyBytes += result.shard().historyBytes() - shards[partition].historyBytes();
    shards[partition] = result.shard();
    if (!result.lost().isNone()) {
      lose(result.lost());
    }
  }

  private void lose(Horizon lost) {
    Horizon raised = horizon.plus(lost);
    heapBytes += (raised.times().size() - horizon.times().size()) * 96L;
    horizon = raised;
  }

  boolean isEmptySince(long commit) {
    return lastCommit <= commit && Arrays.stream(shards).allMatch(shard -> shard.bytes() == 0);
  }

  long grownBytes() {
    return Math.max(0, heapBytes - before.heapBytes());
  }

  /** Makes the state, given the whole store's {@link Root.Totals#grownBytes} after this commit. */
  StoreState finish(long commit, long totalGrownBytes) {
    return new StoreState(
        before.id(),
        before.rank(),
        info,
        infoCommit,
        activation,
        activationCommit,
        List.of(shards),
        horizon,
        lastCommit,
        lastCommit == commit ? totalGrownBytes : before.grownBytes(),
        heapBytes,
        historyBytes);
  }
}
