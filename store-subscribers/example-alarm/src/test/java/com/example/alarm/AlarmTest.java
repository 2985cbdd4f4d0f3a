package com.example.alarm;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

class AlarmTest extends SubscriberContract {
  private static final Timeline FRAME = Timeline.sequence("frame");

  /** Stands in for the settings that Declarative Services makes from example-alarm.cfg. */
  private static Alarm.Settings threshold(double value) {
    return (Alarm.Settings)
        Proxy.newProxyInstance(
            Alarm.class.getClassLoader(),
            new Class<?>[] {Alarm.Settings.class},
            (proxy, method, arguments) -> value);
  }

  @Override
  protected StoreSubscriber newSubscriber() {
    return new Alarm(threshold(100));
  }

  @Test
  void logsOneLineForEachCrossing() {
    SubscriberHarness harness = SubscriberHarness.start(newSubscriber());
    double[] values = {99, 101, 150, Double.NaN, 100, 20};
    for (int frame = 0; frame < values.length; frame++) {
      Row row =
          Row.builder()
              .at(FRAME, frame)
              .with(Archetypes.SCALARS.field("scalars"), values[frame])
              .build();
      harness.send(
          new Message.AddChunk(
              StoreId.recording("tests", "one"),
              Chunk.builder(EntityPath.parse("/heat")).add(row).build()));
    }
    assertThat(harness.logged())
        .extracting(message -> describe(message.chunk()))
        .containsExactly(
            "/alarms/heat 1 [101.0 is above 100.0]", "/alarms/heat 4 [100.0 is back within 100.0]");
  }

  private static String describe(Chunk chunk) {
    Row row = chunk.row(0);
    return chunk.entity()
        + " "
        + row.times().get(FRAME)
        + " "
        + row.cells().get(Archetypes.TEXT_LOG.field("text").descriptor());
  }
}
