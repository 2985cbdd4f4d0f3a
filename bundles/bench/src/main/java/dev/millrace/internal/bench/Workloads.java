package dev.millrace.internal.bench;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.internal.demo.AirTraffic;
import dev.millrace.internal.inputs.TemporaryFile;
import dev.millrace.sdk.Recording;
import dev.millrace.sdk.Scalars;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The workloads for a run that was given no file. They are written to temporary files. */
public final class Workloads {
  private static final int AIRCRAFT = 400;
  private static final int ROBOTS = 4;

  private Workloads() {}

  public static List<Workload> generate() throws IOException {
    AirTraffic traffic = new AirTraffic(AIRCRAFT);
    List<ByteSource> fleet = new ArrayList<>();
    for (int robot = 0; robot < ROBOTS; robot++) {
      fleet.add(scalars("robot-" + robot, 600));
    }
    return List.of(
        Workload.of("air-traffic", List.of(TemporaryFile.write("air-traffic.rrd", traffic::write))),
        Workload.of("scalars", List.of(scalars("scalars", 2400))),
        Workload.of("fleet", fleet));
  }

  /** One chunk per value, for twenty series. */
  private static ByteSource scalars(String id, int steps) {
    return TemporaryFile.write(
        id + ".rrd",
        out -> {
          SplittableRandom random = new SplittableRandom(1);
          try (Recording recording =
              Recording.builder("millrace-bench")
                  .recordingId(id)
                  .save(out)
                  .flushRows(1)
                  .logTime(false)
                  .logTick(false)
                  .onProblem(problem -> {})
                  .open()) {
            for (int step = 0; step < steps; step++) {
              recording.setSequence("step", step);
              for (int series = 0; series < 20; series++) {
                recording.log("/plot/" + series, Scalars.of(random.nextGaussian()));
              }
            }
            AirTraffic.finish(recording);
          }
        });
  }
}
