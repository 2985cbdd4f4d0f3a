package dev.millrace.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A hub with small segments, on a free port of 127.0.0.1. Closing it kills it. */
final class RunningHub implements AutoCloseable {
  final String url;
  private final Process process;

  RunningHub(Path data) throws IOException, InterruptedException {
    Path log = data.resolveSibling("hub.log");
    process =
        new ProcessBuilder(
                WithSpark.MILLRACE.toString(),
                "serve",
                "--port=0",
                "--no-console",
                "--segment-size=1MB",
                "--data-dir=" + data)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    for (int i = 0; i < 900 && !Files.readString(log).contains("To view"); i++) {
      Thread.sleep(50);
    }
    url = Files.readString(log).replaceFirst("(?s).*?(rerun\\+\\S+).*", "$1");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
