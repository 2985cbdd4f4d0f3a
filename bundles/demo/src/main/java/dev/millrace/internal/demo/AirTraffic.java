package dev.millrace.internal.demo;

import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.sdk.Components;
import dev.millrace.sdk.Delivery;
import dev.millrace.sdk.GeoPoints;
import dev.millrace.sdk.Recording;
import dev.millrace.sdk.Scalars;
import dev.millrace.sdk.Times;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/**
 * Makes up two hours of aircraft reports, as the many small chunks that such a feed is logged in.
 */
public final class AirTraffic {
  public static final int MAX_AIRCRAFT = 100_000;
  public static final Timeline TIME = Timeline.timestamp("unix_time");

  private static final int STEPS = 240;
  private static final int STEP_SECONDS = 30;
  private static final long START_SECONDS = 1_748_779_200;

  /** An aircraft that flies a straight line, with its speed and climb in metres a second. */
  private record Flight(
      EntityPath entity,
      int firstStep,
      int endStep,
      double latitude,
      double longitude,
      double course,
      double speed,
      double climb) {}

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Flight> flights = new ArrayList<>();

  public AirTraffic(int aircraft) {
    for (int i = 0; i < aircraft; i++) {
      int first = random.nextInt(STEPS - 12);
      flights.add(
          new Flight(
              EntityPath.parse("/aircraft/" + Integer.toHexString(0x3c0000 + i * 7)),
              first,
              first + random.nextInt(12, 33),
              random.nextDouble(46, 50),
              random.nextDouble(6, 11),
              random.nextDouble(2 * Math.PI),
              random.nextDouble(120, 260),
              random.nextDouble(-5, 5)));
    }
  }

  public EntityPath firstAircraft() {
    return flights.get(0).entity;
  }

  public long firstDeparture() {
    return nanos(flights.get(0), 0);
  }

  private static long nanos(Flight flight, double secondsFlown) {
    return TimeUnit.SECONDS.toNanos(START_SECONDS + (long) flight.firstStep * STEP_SECONDS)
        + TimeUnit.MILLISECONDS.toNanos(Math.round(secondsFlown * 1000));
  }

  /** Writes it all through the SDK, and returns the number of reports, each of which is a chunk. */
  public long write(OutputStream out) throws IOException {
    long chunks = 0;
    try (Recording recording =
        Recording.builder("millrace-demo")
            .recordingId("air-traffic")
            .save(out)
            .onProblem(problem -> {})
            .open()) {
      for (int step = 0; step < STEPS; step++) {
        for (Flight flight : flights) {
          if (step == flight.firstStep) {
            recording.logStatic(
                flight.entity.toString(), new GeoPoints().colors(random.nextInt() | 0xFF));
          }
          if (step >= flight.firstStep && step < flight.endStep) {
            report(flight, (step - flight.firstStep) * STEP_SECONDS, recording);
            chunks += 4;
          }
        }
      }
      finish(recording);
    }
    return chunks;
  }

  /** Closes a recording that has one sink, and throws if that sink has failed. */
  public static void finish(Recording recording) throws IOException {
    if (recording.close(Duration.ofDays(1)) == Delivery.REFUSED) {
      throw new IOException(recording.status().get(0).problem());
    }
  }

  private void report(Flight flight, int from, Recording recording) {
    int rows = random.nextInt(4, 30);
    long[] nanos = new long[rows];
    double[] altitudes = new double[rows];
    double[] speeds = new double[rows];
    double[] positions = new double[2 * rows];
    for (int row = 0; row < rows; row++) {
      double seconds = from + (row + random.nextDouble(0.9)) * STEP_SECONDS / rows;
      double degrees = flight.speed * seconds / 111_000;
      nanos[row] = nanos(flight, seconds);
      altitudes[row] = Math.rint(7000 + flight.climb * seconds);
      speeds[row] = Math.rint(flight.speed + random.nextDouble(-3, 3));
      positions[2 * row] = flight.latitude + degrees * Math.cos(flight.course);
      positions[2 * row + 1] = flight.longitude + 1.5 * degrees * Math.sin(flight.course);
    }
    String[] status = new String[rows];
    String phase = flight.climb > 1 ? "climbing" : flight.climb < -1 ? "descending" : "cruising";
    Arrays.fill(status, phase);
    Times times = Times.timestampNanos(TIME.name(), nanos);
    String entity = flight.entity.toString();
    recording.sendColumns(
        entity, times, GeoPoints.of(positions), Components.of("altitude", altitudes));
    recording.sendColumns(entity + "/altitude", times, Scalars.of(altitudes));
    recording.sendColumns(entity, times, Components.of("status", status));
    recording.sendColumns(entity, times, Components.of("speed", speeds));
  }
}
