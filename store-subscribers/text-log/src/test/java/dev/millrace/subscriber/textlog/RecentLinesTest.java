package dev.millrace.subscriber.textlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.fixtures.Recordings;
import dev.millrace.testkit.SubscriberContract;
import dev.millrace.testkit.SubscriberHarness;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecentLinesTest extends SubscriberContract {
  private final SubscriberHarness harness = SubscriberHarness.start(new RecentLines());

  @Override
  protected StoreSubscriber newSubscriber() {
    return new RecentLines();
  }

  @Test
  void theTextLogKeepsTheNewestLines() {
    for (int line = 0; line < 600; line++) {
      harness.send(
          Recordings.add(
              "/log",
              Row.builder()
                  .at(Recordings.FRAME, line)
                  .with(Archetypes.TEXT_LOG.field("text"), "line " + line)
                  .build()));
    }
    assertThat(harness.rows(Map.of()))
        .extracting(row -> row.get(4))
        .hasSize(500)
        .startsWith("line 599")
        .endsWith("line 100");
    harness.send(new Message.DropStore(Recordings.STORE));
    assertThat(harness.rows(Map.of())).isEmpty();
  }
}
