package dev.millrace.itests;

import dev.millrace.sdk.Recording;
import dev.millrace.sdk.RecordingBuilder;
import dev.millrace.sdk.Scalars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * A frame number and a scalar per call, into a file. It waits when the file is behind, so the rate
 * is one that lasts.
 */
@State(Scope.Benchmark)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 2)
public class SdkBench {
  @Param({"true", "false"})
  public boolean batched;

  private Path file;
  private Recording recording;
  private long frame;

  @Setup
  public void open() throws IOException {
    file = Files.createTempFile("millrace-sdk-bench", ".rrd");
    RecordingBuilder builder = Recording.builder("bench").save(file);
    recording = (batched ? builder : builder.flushRows(1)).open();
  }

  @TearDown
  public void close() throws IOException {
    recording.close();
    if (recording.status().get(0).confirmedRows() != frame + 1) {
      throw new AssertionError(recording.status());
    }
    System.out.printf(
        "%n%.1f bytes a call in the file%n", (double) Files.size(file) / (double) frame);
    Files.delete(file);
  }

  @Benchmark
  @BenchmarkMode(Mode.Throughput)
  public void rate() {
    recording.setSequence("frame", frame);
    recording.log("arm/angle", Scalars.of((double) frame++ * 0.001));
  }

  @Benchmark
  @BenchmarkMode(Mode.SampleTime)
  @OutputTimeUnit(TimeUnit.MICROSECONDS)
  public void latency() {
    rate();
  }
}
