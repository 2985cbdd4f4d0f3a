package dev.millrace.cli.bench;

import dev.millrace.cli.output.OutputFile;
import java.io.IOException;
import java.io.InputStream;
import java.text.ParseException;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/** Records with Flight Recorder's profiling settings, and with the pipeline's own events. */
public final class FlightRecording {
  /** What is recorded. */
  @FunctionalInterface
  public interface Work<T> {
    T run() throws InterruptedException;
  }

  private FlightRecording() {}

  public static <T> T during(Work<T> work, OutputFile file)
      throws IOException, InterruptedException {
    try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
      // People pass profiles on, and these would carry whatever secrets the process was given.
      recording.disable("jdk.InitialEnvironmentVariable");
      recording.disable("jdk.SystemProcess");
      recording.start();
      T result = work.run();
      recording.stop();
      try (InputStream events = recording.getStream(null, null)) {
        file.write(events::transferTo);
      }
      return result;
    } catch (ParseException e) {
      throw new IllegalStateException("the JDK's own settings are broken", e);
    }
  }
}
