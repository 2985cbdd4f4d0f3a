package dev.millrace.cli;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** An endless stream to look at: a swarm in 3D, three plots and a log, thirty times a second. */
final class LiveDemo implements MessageSource {
  private static final int FRAMES_PER_SECOND = 30;
  private static final int DRONES = 60;
  private static final Timeline FRAME = Timeline.sequence("frame");
  private static final Timeline LOG_TIME = Timeline.timestamp("log_time");

  private final StoreId store =
      StoreId.recording("millrace-demo", "live-" + Instant.now().getEpochSecond());
  private long nextNanos = System.nanoTime();
  private long frame;

  @Override
  public MessageBatch next(int maxMessages) {
    LockSupport.parkNanos(nextNanos - System.nanoTime());
    nextNanos =
        Math.max(nextNanos, System.nanoTime()) + TimeUnit.SECONDS.toNanos(1) / FRAMES_PER_SECOND;
    List<Message> messages = new ArrayList<>();
    if (frame == 0) {
      Object[] colors =
          IntStream.range(0, DRONES)
              .mapToObj(i -> (40L + 3L * i) << 24 | (200L - 2L * i) << 16 | 0xF0FF)
              .toArray();
      messages.add(Message.SetStoreInfo.of(store));
      messages.add(
          log(
              "/__properties",
              Row.builder().with(Archetypes.RECORDING_INFO.field("name"), "Live demo")));
      messages.add(
          log(
              "/swarm",
              Row.builder()
                  .with(Archetypes.POINTS_3D.field("colors"), colors)
                  .with(Archetypes.POINTS_3D.field("radii"), 0.08)));
    }
    double seconds = (double) frame / FRAMES_PER_SECOND;
    messages.add(
        log(
            "/swarm",
            now()
                .with(
                    Archetypes.POINTS_3D.field("positions"),
                    IntStream.range(0, DRONES)
                        .mapToObj(drone -> position(drone, seconds))
                        .toArray())));
    for (int axis = 0; axis < 3; axis++) {
      messages.add(
          log(
              "/leader/" + "xyz".charAt(axis),
              now().with(Archetypes.SCALARS.field("scalars"), position(0, seconds).get(axis))));
    }
    if (frame % FRAMES_PER_SECOND == 0) {
      messages.add(
          log(
              "/log",
              now()
                  .with(
                      Archetypes.TEXT_LOG.field("text"),
                      DRONES + " drones in the air for " + Math.round(seconds) + " s")));
    }
    frame++;
    return MessageBatch.of(messages);
  }

  /** On a trefoil knot. */
  private static List<Double> position(int drone, double seconds) {
    double angle = seconds / 2 - 2 * Math.PI * drone / DRONES;
    return List.of(
        Math.sin(angle) + 2 * Math.sin(2 * angle),
        Math.cos(angle) - 2 * Math.cos(2 * angle),
        -Math.sin(3 * angle));
  }

  private Row.Builder now() {
    return Row.builder()
        .at(FRAME, frame)
        .at(LOG_TIME, TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()));
  }

  private Message log(String entity, Row.Builder row) {
    return new Message.AddChunk(
        store, Chunk.builder(EntityPath.parse(entity)).add(row.build()).build());
  }
}
