package dev.millrace.subscriber.series;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import org.jspecify.annotations.Nullable;

/** An entity on a timeline: the unit in which a partitioned subscriber is called. */
public record SeriesKey(StoreId store, EntityPath entity, Timeline timeline)
    implements Comparable<SeriesKey> {
  /** Null for static data. */
  public static @Nullable SeriesKey of(StoreEvent event) {
    Timeline timeline = event.timeline();
    return timeline == null ? null : new SeriesKey(event.store(), event.chunk().entity(), timeline);
  }

  @Override
  public int compareTo(SeriesKey other) {
    int order =
        store.equals(other.store)
            ? 0
            : (store.kind() + " " + store).compareTo(other.store.kind() + " " + other.store);
    order = order != 0 ? order : entity.compareTo(other.entity);
    return order != 0 ? order : timeline.compareTo(other.timeline);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SeriesKey that
        && entity.equals(that.entity)
        && timeline.equals(that.timeline)
        && store.equals(that.store);
  }

  @Override
  public int hashCode() {
    return (entity.hashCode() * 31 + timeline.hashCode()) * 31 + store.hashCode();
  }
}
