package dev.millrace.store;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.Past;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The writers of the entities that fall into one partition. One thread at a time works here. */
final class Partition {
  /**
   * A collection step begins no new work after this time, which leaves time to finish the current
   * entity and to publish.
   */
  private static final long STEP_NANOS = 1_000_000;

  /** What a step removes goes to the subscribers' queues at once, so it must fit there. */
  private static final long STEP_BYTES = 4 << 20;

  final EvictionOrder ages = new EvictionOrder();
  private final MemoryStore owner;
  private final SchemaPool schemas;
  private final Map<StoreId, ShardWriter> shards = new HashMap<>();
  private final List<ShardWriter> touched = new ArrayList<>();
  private boolean needsSweep;

  /** The commits of the drops that the {@link Past} may not know of yet. */
  private final Map<StoreId, Long> dropped = new HashMap<>();

  private final Map<Message.DropEntities, Long> droppedEntities = new HashMap<>();

  private RowId highestEvicted = new RowId(0, 0);
  private long lastEviction;
  private long lastDrop;

  Partition(MemoryStore owner, SchemaPool schemas) {
    this.owner = owner;
    this.schemas = schemas;
  }

  /** Applies clean chunks and drops, and returns the new state of each shard that changed. */
  List<ShardWriter.Result> apply(List<Message> messages, PartitionCommit tally) {
    Past past = owner.past();
    if (past != null && !(dropped.isEmpty() && droppedEntities.isEmpty())) {
      long known = past.commit();
      dropped.values().removeIf(commit -> commit <= known);
      droppedEntities.values().removeIf(commit -> commit <= known);
    }
    for (Message message : messages) {
      tally.turnTo(message.store());
      if (message instanceof Message.AddChunk add) {
        add(add, tally);
      } else if (message instanceof Message.DropEntities some) {
        drop(some, tally);
      } else {
        drop(message.store(), tally);
      }
    }
    return publish();
  }

  private void add(Message.AddChunk message, PartitionCommit tally) {
    ShardWriter shard = shards.get(message.store());
    if (shard == null) {
      shard = new ShardWriter(message.store());
      shards.put(message.store(), shard);
    }
    EntityPath path = message.chunk().entity();
    EntityWriter entity = shard.entities.get(path);
    if (entity == null) {
      entity = new EntityWriter(shard, path, schemas, earlierLife(message.store(), path));
      shard.entities.put(path, entity);
    }
    touch(shard);
    boolean ageing = !shard.store.isBlueprint();
    if (shard.change(entity) && ageing) {
      ages.written(entity);
    }
    entity.lastCommit = tally.commit;
    shard.hadClears |= message.chunk().schema().hasClear();
    long rowsBefore = tally.temporalRows;
    entity.add(message.chunk(), owner.past(), tally);
    if (ageing && !entity.hasHistory() && tally.temporalRows > rowsBefore) {
      entity.oldestCommit = tally.commit;
      ages.addHistory(entity);
    }
  }

  /**
   * Describes the rows that an entity which is new in memory may have had before. Returns null if
   * it certainly had none.
   */
  private @Nullable GoneRows earlierLife(StoreId store, EntityPath entity) {
    Root root = owner.root();
    StoreState state = root.states().get(store);
    boolean whole = state != null && state.horizon().isNone() && lastEviction <= root.commit();
    return owner.past() == null
            || whole
            || dropped.containsKey(store)
            || (!droppedEntities.isEmpty()
                && droppedEntities.keySet().stream()
                    .anyMatch(
                        drop -> drop.store().equals(store) && drop.entities().contains(entity)))
        ? null
        : new GoneRows().withEarlierLife(highestEvicted, Math.max(lastEviction, lastDrop));
  }

  private void touch(ShardWriter shard) {
    if (!shard.hasChanges()) {
      touched.add(shard);
    }
  }

  private void drop(StoreId store, PartitionCommit tally) {
    if (owner.past() != null) {
      dropped.put(store, tally.commit);
    }
    lastDrop = tally.commit;
    ShardWriter shard = shards.remove(store);
    if (shard != null) {
      shard.entities.values().forEach(entity -> discard(entity, tally));
      touched.remove(shard);
    }
  }

  /** Drops entities. Unlike an eviction, this does not raise the recording's horizon. */
  private void drop(Message.DropEntities some, PartitionCommit tally) {
    if (owner.past() != null) {
      droppedEntities.put(some, tally.commit);
    }
    lastDrop = tally.commit;
    ShardWriter shard = shards.get(some.store());
    for (EntityPath path : some.entities()) {
      EntityWriter entity = shard == null ? null : shard.entities.get(path);
      if (entity != null) {
        touch(entity.shard);
        discard(entity, tally);
        entity.shard.remove(entity);
      }
    }
  }

  private void discard(EntityWriter entity, PartitionCommit tally) {
    needsSweep |= entity.hasHistory();
    ages.unlink(entity);
    entity.discard(tally);
  }

  /**
   * Does part of a collection order, within the limits of one step. If there is any work, at least
   * some is done.
   */
  List<ShardWriter.Result> collect(CollectionPlan.Order order, PartitionCommit tally) {
    long start = System.nanoTime();
    BooleanSupplier goOn =
        () ->
            touched.isEmpty()
                || (tally.freedBytes < STEP_BYTES && System.nanoTime() - start < STEP_NANOS);
    if (order instanceof CollectionPlan.History history) {
      collectHistory(history.upTo(), goOn, tally);
    } else if (order instanceof CollectionPlan.Entities idle) {
      evictEntities(idle, goOn, tally);
    } else if (order instanceof CollectionPlan.Stores stores) {
      evictStores(stores, goOn, tally);
    }
    return publish();
  }

  private void collectHistory(long upTo, BooleanSupplier goOn, PartitionCommit tally) {
    while (goOn.getAsBoolean()) {
      EntityWriter entity = ages.takeHistory(upTo);
      if (entity == null) {
        return;
      }
      touch(entity.shard);
      entity.shard.change(entity);
      tally.turnTo(entity.shard.store);
      entity.collect(upTo, STEP_BYTES, tally);
      if (entity.hasHistory()) {
        ages.addHistory(entity);
      }
    }
  }

  private void evictEntities(
      CollectionPlan.Entities order, BooleanSupplier goOn, PartitionCommit tally) {
    for (long freed = 0; freed < order.bytes() && goOn.getAsBoolean(); ) {
      EntityWriter entity = ages.idleSince(order.idleSince());
      if (entity == null) {
        return;
      }
      freed += entity.countedBytes;
      evict(entity, tally);
    }
  }

  private void evictStores(
      CollectionPlan.Stores order, BooleanSupplier goOn, PartitionCommit tally) {
    for (StoreId store : order.stores()) {
      ShardWriter shard = shards.get(store);
      for (EntityWriter entity :
          shard == null ? List.<EntityWriter>of() : List.copyOf(shard.entities.values())) {
        if (!goOn.getAsBoolean()) {
          return;
        }
        if (entity.lastCommit <= order.idleSince()) {
          evict(entity, tally);
        }
      }
    }
  }

  private void evict(EntityWriter entity, PartitionCommit tally) {
    touch(entity.shard);
    highestEvicted = RowId.max(entity.highestEver(), highestEvicted);
    lastEviction = tally.commit;
    tally.turnTo(entity.shard.store);
    discard(entity, tally);
    entity.raiseHorizon();
    entity.shard.lostEntities++;
    entity.shard.remove(entity);
  }

  private List<ShardWriter.Result> publish() {
    List<ShardWriter.Result> results = new ArrayList<>(touched.size());
    for (ShardWriter shard : touched) {
      results.add(shard.publish());
      if (shard.entities.isEmpty()) {
        shards.remove(shard.store);
      }
    }
    touched.clear();
    if (needsSweep) {
      needsSweep = false;
      ages.sweep();
    }
    ages.publish();
    return results;
  }
}
