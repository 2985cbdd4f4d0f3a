package dev.millrace.internal.transport;

import dev.millrace.internal.rrd.Envelope;
import io.grpc.Drainable;
import io.grpc.KnownLength;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Presents an encoded message to gRPC as a stream that it can write straight into its network
 * buffers.
 */
public final class EnvelopeStream extends InputStream implements KnownLength, Drainable {
  private final Envelope envelope;
  private @Nullable InputStream copy;

  public EnvelopeStream(Envelope envelope) {
    this.envelope = envelope;
  }

  @Override
  public int drainTo(OutputStream target) throws IOException {
    if (copy != null) {
      return (int) copy.transferTo(target);
    }
    envelope.writeTo(target);
    copy = InputStream.nullInputStream();
    return envelope.size();
  }

  private InputStream copy() throws IOException {
    if (copy == null) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream(envelope.size());
      envelope.writeTo(bytes);
      copy = new ByteArrayInputStream(bytes.toByteArray());
    }
    return copy;
  }

  @Override
  public int available() throws IOException {
    return copy == null ? envelope.size() : copy.available();
  }

  @Override
  public int read() throws IOException {
    return copy().read();
  }

  @Override
  public int read(byte[] target, int at, int length) throws IOException {
    return copy().read(target, at, length);
  }
}
