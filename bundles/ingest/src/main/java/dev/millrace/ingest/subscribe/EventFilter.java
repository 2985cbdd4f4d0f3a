package dev.millrace.ingest.subscribe;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Cuts events down to what one subscriber asked for. For one thread. */
final class EventFilter {
  private final SubscriberSettings settings;

  /** Set if the subscriber logs, so that its own rows can be kept from it. */
  @Nullable OwnRows own;

  EventFilter(SubscriberSettings settings) {
    this.settings = settings;
  }

  boolean wants(EntityPath entity) {
    return settings.entities() == null || settings.entities().matches(entity);
  }

  /** Returns the wanted part of an event, or null if there is none. */
  @Nullable StoreEvent apply(StoreEvent event) {
    Chunk chunk = settings.components().isEmpty() ? event.chunk() : wantedComponents(event.chunk());
    if (chunk == null || !wants(chunk.entity())) {
      return null;
    }
    chunk = own == null ? chunk : own.without(chunk);
    return chunk == null
        ? null
        : chunk.equals(event.chunk())
            ? event
            : new StoreEvent(event.kind(), event.store(), chunk, event.commit(), null);
  }

  private @Nullable Chunk wantedComponents(Chunk chunk) {
    BitSet wanted = null;
    for (String name : settings.components()) {
      int column = chunk.schema().componentIndex(name);
      if (column >= 0 && chunk.cells(column).nullCount() < chunk.rowCount()) {
        wanted = wanted == null ? new BitSet() : wanted;
        wanted.set(column);
      }
    }
    return wanted == null
        ? null
        : wanted.cardinality() == chunk.schema().componentCount() ? chunk : chunk.select(wanted);
  }
}
