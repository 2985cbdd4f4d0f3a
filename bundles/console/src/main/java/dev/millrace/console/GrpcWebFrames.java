package dev.millrace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.hub.EntryIds;
import dev.millrace.internal.rrd.Envelope;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes one reply in gRPC-Web's framing, and unwraps requests. Each frame is flushed at once.
 *
 * <pre>
 * | flags: 1 byte | length: 4 bytes, big-endian | a message, or the trailers as text |
 * </pre>
 */
record GrpcWebFrames(OutputStream out) {
  private static final int PREFIX_BYTES = 5;
  private static final int MESSAGE = 0;
  private static final int TRAILERS = 0x80;

  /** The message in a request's body; null unless the body is exactly one uncompressed message. */
  static byte @Nullable [] onlyMessage(byte[] body) {
    return body.length >= PREFIX_BYTES
            && body[0] == MESSAGE
            && ByteBuffer.wrap(body).getInt(1) == body.length - PREFIX_BYTES
        ? Arrays.copyOfRange(body, PREFIX_BYTES, body.length)
        : null;
  }

  void send(Envelope message) throws IOException {
    prefix(MESSAGE, message.size());
    message.writeTo(out);
    out.flush();
  }

  void send(byte[] message) throws IOException {
    frame(MESSAGE, message);
  }

  /** Ends the reply with a gRPC status. */
  void end(int code, String message) throws IOException {
    String trailers = "grpc-status:" + code + "\r\ngrpc-message:" + EntryIds.encoded(message);
    frame(TRAILERS, (trailers + "\r\n").getBytes(UTF_8));
  }

  private void frame(int flags, byte[] body) throws IOException {
    prefix(flags, body.length);
    out.write(body);
    out.flush();
  }

  private void prefix(int flags, int length) throws IOException {
    out.write(ByteBuffer.allocate(PREFIX_BYTES).put((byte) flags).putInt(length).array());
  }
}
