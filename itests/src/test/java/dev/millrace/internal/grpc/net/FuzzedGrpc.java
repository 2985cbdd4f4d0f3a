package dev.millrace.internal.grpc.net;

import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.itests.FuzzedInput;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** The fuzz target for the bytes on a gRPC port. It is in this package to reach the parsers. */
public final class FuzzedGrpc {
  private static final ClientLimits LIMITS = new ClientLimits(new MemoryBudget(1 << 20), 1024);

  private FuzzedGrpc() {}

  /**
   * Two parts: the first bytes of a connection, and the framed messages of a call. The channel is
   * in memory, and the messages arrive a few bytes at a time.
   */
  public static void stream(byte[] input) {
    List<byte[]> parts = FuzzedInput.parts(input, 2);
    EmbeddedChannel channel = new EmbeddedChannel(new VersionProbe());
    channel.writeInbound(Unpooled.wrappedBuffer(parts.get(0)));
    channel.finishAndReleaseAll();

    Window.Pool windows = new Window.Pool(0);
    LargeMessages large = new LargeMessages(1 << 20, 1 << 20);
    // Nothing runs this channel's tasks, so the window needs no HTTP/2 stream behind it.
    Connection connection = new Connection(new EmbeddedChannel(), LIMITS, windows, large);
    byte[] frames = parts.get(1);
    try (Inflow inflow =
        new Inflow(
            connection,
            new Window(null, null, windows),
            new ByteQueue(channel.alloc()),
            large,
            LIMITS,
            () -> {})) {
      for (int at = 0; at < frames.length; at += 7) {
        inflow.add(Unpooled.wrappedBuffer(frames, at, Math.min(7, frames.length - at)));
        inflow.poll();
      }
      inflow.seal();
      for (int polls = 0; !inflow.isDrained(); polls++) {
        inflow.poll();
        if (polls > frames.length) {
          throw new AssertionError("the call never ends");
        }
      }
    }
  }

  public static List<byte[]> seeds() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(new byte[1000]);
    }
    byte[] frames =
        Recordings.concat(
            new byte[] {0, 0, 0, 0, 2, 7, 7, 1, 0, 0, 0, (byte) packed.size()},
            packed.toByteArray());
    return FuzzedInput.texts("GET /version HTTP/1.1\r\n\r\n", "PRI * HTTP/2.0").stream()
        .map(greeting -> FuzzedInput.joined(greeting, frames))
        .toList();
  }
}
