package dev.millrace.testkit;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkBuilder;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Random messages with the features that a subscriber is likely to overlook: several recordings and
 * timelines, times out of order, static cells that are replaced, cells that are absent or empty,
 * NaN, and chunks that are sent twice.
 */
final class SampleTraffic {
  private static final int CHUNKS = 120;
  private static final List<StoreId> RECORDINGS =
      List.of(StoreId.recording("test-kit", "first"), StoreId.recording("test-kit", "second"));
  private static final List<EntityPath> ENTITIES =
      Stream.of("/", "/arm", "/arm/joint", "/log").map(EntityPath::parse).toList();
  private static final Timeline FRAME = Timeline.sequence("frame");
  private static final Timeline CLOCK = Timeline.duration("clock");

  private final Random random;
  private int rowCount;

  private SampleTraffic(Random random) {
    this.random = random;
  }

  static List<Message> messages(Random random) {
    SampleTraffic traffic = new SampleTraffic(random);
    List<Message> messages = new ArrayList<>();
    for (int i = 0; i < CHUNKS; i++) {
      messages.add(i % 20 == 19 ? traffic.anyOf(messages) : traffic.chunk());
    }
    return messages;
  }

  private Message chunk() {
    List<Timeline> timelines =
        anyOf(
            List.of(
                List.of(), List.of(FRAME), List.of(FRAME), List.of(CLOCK), List.of(FRAME, CLOCK)));
    ChunkBuilder chunk = Chunk.builder(anyOf(ENTITIES));
    for (int rows = timelines.isEmpty() ? 1 : 1 + random.nextInt(8); rows > 0; rows--) {
      chunk.add(row(timelines));
    }
    return new Message.AddChunk(anyOf(RECORDINGS), chunk.build());
  }

  private Row row(List<Timeline> timelines) {
    rowCount++;
    Row.Builder row = Row.builder().id(new RowId(1_700_000_000_000_000_000L + rowCount, rowCount));
    timelines.forEach(timeline -> row.at(timeline, rowCount - random.nextInt(50)));
    int kind = random.nextInt(4);
    if (kind > 0) {
      row.with(Archetypes.SCALARS.field("scalars"), scalars());
    }
    if (kind < 2) {
      row.with(Archetypes.TEXT_LOG.field("text"), "line " + rowCount)
          .with(Archetypes.TEXT_LOG.field("level"), anyOf(List.of("INFO", "WARN")));
    }
    return row.build();
  }

  /** The numbers are whole, so that a sum does not depend on the order of its terms. */
  private Object[] scalars() {
    Object[] values = new Object[anyOf(List.of(0, 1, 1, 1, 2))];
    Arrays.setAll(
        values, unused -> random.nextInt(25) == 0 ? Double.NaN : random.nextInt(400) - 200.0);
    return values;
  }

  private <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
