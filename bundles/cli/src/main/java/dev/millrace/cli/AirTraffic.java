package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.rrd.RrdWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/**
 * Makes up two hours of aircraft reports, as the many small chunks that such a feed is logged in.
 */
public final class AirTraffic {
  static final int MAX_AIRCRAFT = 100_000;
  static final Timeline TIME = Timeline.timestamp("unix_time");

  private static final StoreId STORE = StoreId.recording("millrace-demo", "air-traffic");
  private static final int STEPS = 240;
  private static final int STEP_SECONDS = 30;
  private static final long START_SECONDS = 1_748_779_200;

  private static final ComponentSpec POSITION = Archetypes.GEO_POINTS.field("positions");
  private static final ComponentSpec COLOR = Archetypes.GEO_POINTS.field("colors");
  private static final ComponentSpec PLOT = Archetypes.SCALARS.field("scalars");
  private static final ComponentSpec ALTITUDE = custom("altitude", TypeKind.FLOAT64);
  private static final ComponentSpec SPEED = custom("speed", TypeKind.FLOAT64);
  private static final ComponentSpec STATUS = custom("status", TypeKind.UTF8);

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

  private static ComponentSpec custom(String name, TypeKind kind) {
    return ComponentSpec.of(ComponentDescriptor.of(name), DataType.of(kind));
  }

  public int steps() {
    return STEPS;
  }

  EntityPath firstAircraft() {
    return flights.get(0).entity;
  }

  long firstDeparture() {
    return nanos(flights.get(0), 0);
  }

  private static long nanos(Flight flight, double secondsFlown) {
    return TimeUnit.SECONDS.toNanos(START_SECONDS + (long) flight.firstStep * STEP_SECONDS)
        + TimeUnit.MILLISECONDS.toNanos(Math.round(secondsFlown * 1000));
  }

  /** The reports of half a minute. */
  public List<Message> messages(int step) {
    List<Message> messages = new ArrayList<>();
    for (Flight flight : flights) {
      if (step == flight.firstStep) {
        Row color =
            Row.builder().with(COLOR, Integer.toUnsignedLong(random.nextInt() | 0xFF)).build();
        messages.add(new Message.AddChunk(STORE, Chunk.builder(flight.entity).add(color).build()));
      }
      if (step >= flight.firstStep && step < flight.endStep) {
        report(flight, (step - flight.firstStep) * STEP_SECONDS, messages);
      }
    }
    return messages;
  }

  private void report(Flight flight, int from, List<Message> messages) {
    double[] seconds = new double[random.nextInt(4, 30)];
    Arrays.setAll(
        seconds, row -> from + (row + random.nextDouble(0.9)) * STEP_SECONDS / seconds.length);
    IntFunction<Object> altitude = row -> Math.rint(7000 + flight.climb * seconds[row]);
    IntFunction<Object> position =
        row -> {
          double degrees = flight.speed * seconds[row] / 111_000;
          return List.of(
              flight.latitude + degrees * Math.cos(flight.course),
              flight.longitude + 1.5 * degrees * Math.sin(flight.course));
        };
    String status = flight.climb > 1 ? "climbing" : flight.climb < -1 ? "descending" : "cruising";
    messages.add(
        chunk(flight, flight.entity, seconds, Map.of(POSITION, position, ALTITUDE, altitude)));
    messages.add(chunk(flight, flight.entity.child("altitude"), seconds, Map.of(PLOT, altitude)));
    messages.add(chunk(flight, flight.entity, seconds, Map.of(STATUS, row -> status)));
    messages.add(
        chunk(
            flight,
            flight.entity,
            seconds,
            Map.of(SPEED, row -> Math.rint(flight.speed + random.nextDouble(-3, 3)))));
  }

  private static Message chunk(
      Flight flight,
      EntityPath entity,
      double[] seconds,
      Map<ComponentSpec, IntFunction<Object>> values) {
    ChunkSchema schema = new ChunkSchema(List.of(TIME), values.keySet());
    ColumnBuilder ids = new ColumnBuilder(RowId.ARROW_TYPE);
    ColumnBuilder times = new ColumnBuilder(TIME.type().arrowType());
    for (double second : seconds) {
      RowId id = RowId.next();
      ids.addHalves(id.nanos(), id.counter());
      times.addLong(nanos(flight, second));
    }
    List<Column> columns = new ArrayList<>(List.of(ids.view(), times.view()));
    for (ComponentSpec component : schema.components()) {
      ColumnBuilder cells = new ColumnBuilder(component.type());
      for (int row = 0; row < seconds.length; row++) {
        Values.add(cells.items(), requireNonNull(values.get(component)).apply(row));
        cells.endList();
      }
      columns.add(cells.view());
    }
    return new Message.AddChunk(
        STORE, Chunk.of(ChunkId.next(), entity, schema, columns.toArray(new Column[0])));
  }

  /** Writes generated messages as they are, and returns the number of chunks. */
  public static long write(int steps, IntFunction<List<Message>> messages, OutputStream out)
      throws IOException {
    RrdWriter writer = new RrdWriter(out);
    for (int step = 0; step < steps; step++) {
      for (Message message : messages.apply(step)) {
        writer.write(message);
      }
    }
    writer.finish();
    return writer.chunksWritten();
  }
}
