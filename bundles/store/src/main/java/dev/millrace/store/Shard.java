package dev.millrace.store;

import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.store.index.PersistentMap;

/** The entities of one store that fall into one partition, as of one commit. */
record Shard(
    PersistentMap<EntityPath, Entity> entities, long bytes, long historyBytes, boolean hadClears) {
  static final Shard EMPTY = new Shard(PersistentMap.empty(), 0, 0, false);

  /** The partition of an entity. */
  static int of(StoreId store, EntityPath entity, int partitions) {
    int hash = (entity.hashCode() + store.hashCode()) * 0x85EBCA6B;
    return (int) ((Integer.toUnsignedLong(hash) * partitions) >>> 32);
  }
}
