package dev.millrace.internal.rrd;

import dev.millrace.api.store.Message;
import dev.millrace.rrd.wire.MessageEncoder;

/** Puts messages into {@link Envelope}s, for one thread at a time. */
public final class EnvelopeEncoder {
  private final MessageEncoder encoder;

  public EnvelopeEncoder(boolean compress) {
    encoder = new MessageEncoder(compress, false);
  }

  /** The envelope is valid until the next call. */
  public Envelope encode(Message message) {
    MessageEncoder.Encoded encoded = encoder.encode(message);
    return new Envelope(encoded.kind(), encoded.array(), encoded.at(), encoded.length());
  }
}
