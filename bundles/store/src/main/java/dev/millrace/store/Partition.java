package dev.millrace.store;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.Footprint;
import dev.millrace.store.index.PersistentMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The writers of the entities that fall into one partition. One thread at a time works here. */
final class Partition {
  /** What a commit made of one store's shard. */
  record Result(StoreId store, Shard shard, long addedBytes) {}

  private static final class ShardWriter {
    final Map<EntityPath, EntityWriter> entities = new HashMap<>();
    final List<EntityWriter> changed = new ArrayList<>();
    Shard published = Shard.EMPTY;
    long entityBytes;
    long addedBytes;
  }

  /** A shard, its writer with its table and list, and its entry in {@link #shards}. */
  private static final long SHARD_BYTES =
      Footprint.object(1, 8)
          + Footprint.object(3, 16)
          + Footprint.object(4, 16)
          + Footprint.references(16)
          + Footprint.object(1, 8)
          + Footprint.references(10)
          + Footprint.object(3, 4);

  private final SchemaPool schemas;
  private final Map<StoreId, ShardWriter> shards = new HashMap<>();

  Partition(SchemaPool schemas) {
    this.schemas = schemas;
  }

  /** Applies clean chunks and drops, and returns the new state of each shard that changed. */
  List<Result> apply(List<Message> messages, Tally tally) {
    Map<StoreId, ShardWriter> touched = new HashMap<>();
    for (Message message : messages) {
      tally.turnTo(message.store());
      if (message instanceof Message.AddChunk add) {
        add(add, touched, tally);
      } else {
        drop(message.store(), tally);
        touched.remove(message.store());
      }
    }
    List<Result> results = new ArrayList<>();
    for (Map.Entry<StoreId, ShardWriter> entry : touched.entrySet()) {
      results.add(publish(entry.getKey(), entry.getValue(), tally.commit));
    }
    return results;
  }

  private void add(Message.AddChunk message, Map<StoreId, ShardWriter> touched, Tally tally) {
    ShardWriter shard = shards.get(message.store());
    if (shard == null) {
      shard = new ShardWriter();
      shards.put(message.store(), shard);
    }
    if (shard.changed.isEmpty()) {
      touched.put(message.store(), shard);
    }
    EntityPath path = message.chunk().entity();
    EntityWriter entity = shard.entities.get(path);
    if (entity == null) {
      entity = new EntityWriter(path, schemas);
      shard.entities.put(path, entity);
    }
    if (!entity.listed) {
      entity.listed = true;
      shard.changed.add(entity);
    }
    long before = tally.addedBytes;
    entity.add(message.chunk(), tally);
    shard.addedBytes += tally.addedBytes - before;
  }

  private void drop(StoreId store, Tally tally) {
    ShardWriter shard = shards.remove(store);
    if (shard != null) {
      shard.entities.values().forEach(entity -> entity.discard(tally));
    }
  }

  private static Result publish(StoreId store, ShardWriter shard, long commit) {
    PersistentMap<EntityPath, Entity> entities = shard.published.entities();
    for (EntityWriter writer : shard.changed) {
      Entity entity = writer.publish(commit);
      entities = entities.with(entity.path(), entity);
      long bytes = writer.heapBytes();
      shard.entityBytes += bytes - writer.countedBytes;
      writer.countedBytes = bytes;
      writer.listed = false;
    }
    shard.changed.clear();
    shard.published = new Shard(entities, SHARD_BYTES + entities.heapBytes() + shard.entityBytes);
    Result result = new Result(store, shard.published, shard.addedBytes);
    shard.addedBytes = 0;
    return result;
  }
}
