package dev.millrace.store;

import java.util.Comparator;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a partition's entities in the two orders in which they give up memory: by the age of their
 * oldest rows, and by how long they have been idle. Blueprints are in neither order.
 */
final class EvictionOrder {
  private PriorityQueue<EntityWriter> byHistory = newQueue();

  /**
   * The ends of a list that is linked through the writers, which is cheap enough for every commit.
   */
  private @Nullable EntityWriter idlest;

  private @Nullable EntityWriter busiest;

  /** The oldest commit with rows to collect, for other threads to read. */
  volatile long oldestHistory = Long.MAX_VALUE;

  /** The last commit of the entity that has been idle longest, for other threads to read. */
  volatile long longestIdle = Long.MAX_VALUE;

  private static PriorityQueue<EntityWriter> newQueue() {
    return new PriorityQueue<>(Comparator.comparingLong(entity -> entity.oldestCommit));
  }

  /**
   * Queues an entity that has rows to remove. The entity's {@code oldestCommit} must not change
   * while it is queued.
   */
  void addHistory(EntityWriter entity) {
    byHistory.add(entity);
  }

  /** Takes out the entity with the oldest rows, if they are of this commit or before. */
  @Nullable EntityWriter takeHistory(long upTo) {
    EntityWriter oldest = byHistory.peek();
    return oldest == null || oldest.oldestCommit > upTo ? null : byHistory.remove();
  }

  /** The entity that has been idle longest, if that is since this commit or before. */
  @Nullable EntityWriter idleSince(long commit) {
    return idlest == null || idlest.lastCommit > commit ? null : idlest;
  }

  void written(EntityWriter entity) {
    unlink(entity);
    entity.idler = busiest;
    if (busiest == null) {
      idlest = entity;
    } else {
      busiest.busier = entity;
    }
    busiest = entity;
  }

  void unlink(EntityWriter entity) {
    if (entity.idler != null) {
      entity.idler.busier = entity.busier;
    } else if (entity.equals(idlest)) {
      idlest = entity.busier;
    }
    if (entity.busier != null) {
      entity.busier.idler = entity.idler;
    } else if (entity.equals(busiest)) {
      busiest = entity.idler;
    }
    entity.idler = null;
    entity.busier = null;
  }

  /** Lets go of the entities that were discarded with history left. */
  void sweep() {
    byHistory.removeIf(entity -> entity.discarded);
    byHistory = byHistory.isEmpty() ? newQueue() : byHistory;
  }

  void publish() {
    EntityWriter oldest = byHistory.peek();
    oldestHistory = oldest == null ? Long.MAX_VALUE : oldest.oldestCommit;
    longestIdle = idlest == null ? Long.MAX_VALUE : idlest.lastCommit;
  }
}
