package @package@;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.testkit.SubscriberContract;
import dev.millrace.testkit.SubscriberHarness;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Inherits the tests that every subscriber must pass, and adds one of its own. */
class RowCounterTest extends SubscriberContract {
  @Override
  protected StoreSubscriber newSubscriber() {
    return new RowCounter();
  }

  @Test
  void countsEachEntityApart() {
    SubscriberHarness harness = SubscriberHarness.start(newSubscriber());
    harness.send(scalar("/arm", 1), scalar("/arm", 2), scalar("/leg", 1));
    assertEquals(List.of(List.of("/arm", 2L), List.of("/leg", 1L)), harness.rows(Map.of()));
  }

  private static Message scalar(String entity, long frame) {
    Row row =
        Row.builder()
            .at(Timeline.sequence("frame"), frame)
            .with(Archetypes.SCALARS.field("scalars"), 0.5)
            .build();
    return new Message.AddChunk(
        StoreId.recording("test", "one"), Chunk.builder(EntityPath.parse(entity)).add(row).build());
  }
}
