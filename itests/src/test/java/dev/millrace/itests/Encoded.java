package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.internal.rrd.Envelope;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A file's messages, framed for gRPC, with where each ends. */
public final class Encoded {
  public final byte[] bytes;
  public final List<Integer> ends;

  public Encoded(byte[] bytes, List<Integer> ends) {
    this.bytes = bytes;
    this.ends = ends;
  }

  /**
   * Makes it another recording, by changing the first letter of the application id in each message.
   */
  public void rename(int round) {
    byte[] name = "orkloads".getBytes(US_ASCII);

    for (int i = 0; i < ends.size(); i++) {
      int at = i == 0 ? 0 : ends.get(i - 1);
      while (!Arrays.equals(bytes, at, at + name.length, name, 0, name.length)) {
        at++;
      }
      bytes[at - 1] = (byte) ('a' + round);
    }
  }

  /** Messages a second, up to the reply. */
  public double sendTo(int port) throws Exception {
    long start = System.nanoTime();
    try (RawWriter writer = new RawWriter(port)) {
      writer.write(bytes);
      HubBench.require(writer.finish(), "the server did not reply");
    }
    return ends.size() / HubBench.seconds(start, System.nanoTime());
  }

  public static Encoded of(Path workload) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    List<Integer> ends = new ArrayList<>();
    try (ByteSource file = ByteSource.of(workload)) {
      Envelope.forEachIn(
          file,
          DamagePolicy.STOP,
          warning -> {},
          envelope -> {
            RawWriter.frameTo(bytes, envelope);
            ends.add(bytes.size());
          });
    }
    return new Encoded(bytes.toByteArray(), ends);
  }
}
