package dev.millrace.subscriber.series;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import dev.millrace.testkit.SubscriberContract;
import dev.millrace.testkit.SubscriberHarness;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;

/** The subscribers' contract, with a harness and a random history to test a subscriber's values. */
public abstract class RandomLogContract extends SubscriberContract {
  protected SubscriberHarness harness;

  @BeforeEach
  protected final void startHarness() {
    harness = SubscriberHarness.start(newSubscriber());
  }

  /**
   * Sends one random log, drops it, and sends another, which is returned. Checks that a subscriber
   * which starts afterwards has the same table.
   */
  protected final RandomLog sendRandomLog(Random random) {
    harness.send(new RandomLog(random.nextLong(), 500).arrivals());
    harness.send(new Message.DropStore(Recordings.STORE));
    RandomLog log = new RandomLog(random.nextLong(), 6000);
    List<Message> arrivals = log.arrivals();
    arrivals.forEach(harness::send);
    assertThat(harness.rows(Map.of()))
        .isNotEmpty()
        .isEqualTo(SubscriberHarness.startAfter(arrivals, newSubscriber()).rows(Map.of()));
    return log;
  }
}
