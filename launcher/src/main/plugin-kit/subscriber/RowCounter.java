package @package@;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberProperties;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.osgi.service.component.annotations.Component;

/** Counts the rows of each entity. Millrace makes one call at a time, so it needs no locks. */
@Component
@SubscriberProperties(name = "@name@")
public final class RowCounter implements StoreSubscriber {
  private final Map<String, Long> rows = new TreeMap<>();

  @Override
  public void onEvents(List<StoreEvent> events) {
    for (StoreEvent event : events) {
      // A static row can be replaced cell by cell, so only rows with times are counted.
      if (!event.chunk().isStatic()) {
        long change = event.isAddition() ? event.chunk().rowCount() : -event.chunk().rowCount();
        String entity = event.chunk().entity().toString();
        if (rows.merge(entity, change, Long::sum) == 0) {
          rows.remove(entity);
        }
      }
    }
  }

  @Override
  public void reset() {
    rows.clear();
  }

  @Override
  public StateTable table(Map<String, String> options) {
    StateTable.Builder table = StateTable.builder().text("entity").integers("rows");
    rows.forEach((entity, count) -> table.row(entity, count));
    return table.build();
  }
}
