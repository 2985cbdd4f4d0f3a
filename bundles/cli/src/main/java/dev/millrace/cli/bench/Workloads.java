package dev.millrace.cli.bench;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.cli.AirTraffic;
import dev.millrace.cli.output.Terminal;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The workloads for a run that was given no file. They are written to temporary files. */
public final class Workloads {
  private static final int AIRCRAFT = 400;
  private static final int ROBOTS = 4;

  private Workloads() {}

  public static List<Workload> generate(Terminal terminal) throws IOException {
    terminal.status("Generating workloads");
    AirTraffic traffic = new AirTraffic(AIRCRAFT);
    List<Path> fleet = new ArrayList<>();
    for (int robot = 0; robot < ROBOTS; robot++) {
      fleet.add(scalars("robot-" + robot, 600));
    }
    return List.of(
        Workload.of("air-traffic", List.of(write(traffic.steps(), traffic::messages))),
        Workload.of("scalars", List.of(scalars("scalars", 2400))),
        Workload.of("fleet", fleet));
  }

  /** One chunk per value, for twenty series. */
  private static Path scalars(String recording, int steps) throws IOException {
    StoreId store = StoreId.recording("millrace-bench", recording);
    ComponentSpec value = Archetypes.SCALARS.field("scalars");
    SplittableRandom random = new SplittableRandom(1);
    return write(
        steps,
        step ->
            IntStream.range(0, 20)
                .<Message>mapToObj(
                    series -> {
                      Row row =
                          Row.builder()
                              .at(Timeline.sequence("step"), step)
                              .with(value, random.nextGaussian())
                              .build();
                      return new Message.AddChunk(
                          store,
                          Chunk.builder(EntityPath.parse("/plot/" + series)).add(row).build());
                    })
                .toList());
  }

  private static Path write(int steps, IntFunction<List<Message>> messages) throws IOException {
    Path file = Files.createTempFile("millrace-bench-", ".rrd");
    file.toFile().deleteOnExit();
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
      AirTraffic.write(steps, messages, out);
    }
    return file;
  }
}
