package com.example.alarm;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.DerivedLog;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberContext;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.archetype.Archetypes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;

/**
 * Logs a TextLog under /alarms each time that a scalar crosses a threshold, in order of arrival.
 */
@Component(configurationPid = "example-alarm", configurationPolicy = ConfigurationPolicy.REQUIRE)
@SubscriberProperties(name = "example-alarm", components = "Scalars:scalars")
public final class Alarm implements StoreSubscriber {
  /** Filled from example-alarm.cfg. */
  public @interface Settings {
    double threshold();
  }

  private record Series(StoreId store, EntityPath entity) {}

  private final double threshold;
  private final Set<Series> above = new HashSet<>();
  private DerivedLog log = (store, chunk) -> {};

  @Activate
  public Alarm(Settings settings) {
    threshold = settings.threshold();
  }

  @Override
  public void start(SubscriberContext context) {
    log = context.openLog();
  }

  @Override
  public void onEvents(List<StoreEvent> events) {
    for (StoreEvent event : events) {
      for (int row = 0; event.isAddition() && row < event.chunk().rowCount(); row++) {
        // The filter has left one component in the chunk.
        Cell cell = event.chunk().cell(0, row);
        if (cell != null
            && cell.size() > 0
            && cell.get(0) instanceof Double value
            && !value.isNaN()) {
          Series series = new Series(event.store(), event.chunk().entity());
          if (value > threshold ? above.add(series) : above.remove(series)) {
            report(series, event.chunk().row(row), value);
          }
        }
      }
    }
  }

  private void report(Series series, Row cause, double value) {
    boolean high = value > threshold;
    Row.Builder row =
        Row.builder()
            .with(
                Archetypes.TEXT_LOG.field("text"),
                value + (high ? " is above " : " is back within ") + threshold)
            .with(Archetypes.TEXT_LOG.field("level"), high ? "WARN" : "INFO");
    cause.times().forEach(row::at);
    log.log(
        series.store,
        Chunk.builder(EntityPath.parse("/alarms" + series.entity)).add(row.build()).build());
  }

  @Override
  public void reset() {
    above.clear();
  }
}
