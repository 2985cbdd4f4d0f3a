package dev.millrace.internal.demo;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.Message;
import dev.millrace.sdk.Points3D;
import dev.millrace.sdk.Recording;
import dev.millrace.sdk.Scalars;
import dev.millrace.sdk.TextLog;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An endless stream to look at: a swarm in 3D, three plots and a log, thirty times a second. */
public final class LiveDemo implements MessageSource {
  private static final int FRAMES_PER_SECOND = 30;
  private static final int DRONES = 60;

  private final Queue<Message> logged = new ConcurrentLinkedQueue<>();
  private final Recording recording =
      Recording.builder("millrace-demo")
          .recordingId("live-" + Instant.now().getEpochSecond())
          .forward(logged::add)
          .open();
  private long nextNanos = System.nanoTime();
  private long frame;

  public LiveDemo() {
    recording.setName("Live demo");
    recording.logStatic(
        "swarm",
        new Points3D()
            .radii(0.08)
            .colors(
                IntStream.range(0, DRONES)
                    .map(i -> (40 + 3 * i) << 24 | (200 - 2 * i) << 16 | 0xF0FF)
                    .toArray()));
  }

  @Override
  public MessageBatch next(int maxMessages) {
    LockSupport.parkNanos(nextNanos - System.nanoTime());
    nextNanos =
        Math.max(nextNanos, System.nanoTime()) + TimeUnit.SECONDS.toNanos(1) / FRAMES_PER_SECOND;
    double seconds = (double) frame / FRAMES_PER_SECOND;
    double[] positions =
        IntStream.range(0, DRONES)
            .boxed()
            .flatMapToDouble(drone -> position(drone, seconds))
            .toArray();
    recording.setSequence("frame", frame);
    recording.log("swarm", Points3D.of(positions));
    for (int axis = 0; axis < 3; axis++) {
      recording.log("leader/" + "xyz".charAt(axis), Scalars.of(positions[axis]));
    }
    if (frame++ % FRAMES_PER_SECOND == 0) {
      recording.log(
          "log", TextLog.of(DRONES + " drones in the air for " + Math.round(seconds) + " s"));
    }
    recording.flush(Duration.ofSeconds(1));
    return MessageBatch.of(Stream.generate(logged::poll).takeWhile(Objects::nonNull).toList());
  }

  /** On a trefoil knot. */
  private static DoubleStream position(int drone, double seconds) {
    double angle = seconds / 2 - 2 * Math.PI * drone / DRONES;
    return DoubleStream.of(
        Math.sin(angle) + 2 * Math.sin(2 * angle),
        Math.cos(angle) - 2 * Math.cos(2 * angle),
        -Math.sin(3 * angle));
  }
}
