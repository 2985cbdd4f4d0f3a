package dev.millrace.internal.grpc;

import dev.millrace.api.store.Message;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.rrd.EnvelopeEncoder;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The encoders that all viewers and exports share. An encoder keeps buffers of a few megabytes, so
 * one for each reader would fill a small heap. Any thread may use it.
 */
public final class Encoders {
  private final BlockingQueue<EnvelopeEncoder> compressing = pool(true);
  private final BlockingQueue<EnvelopeEncoder> plain = pool(false);

  private static BlockingQueue<EnvelopeEncoder> pool(boolean compress) {
    int count = Math.min(8, Runtime.getRuntime().availableProcessors());
    return new ArrayBlockingQueue<>(
        count, false, Stream.generate(() -> new EnvelopeEncoder(compress)).limit(count).toList());
  }

  /** Encodes a message. The output must copy the envelope, and must not wait. */
  void encode(Message message, boolean compress, Consumer<Envelope> output)
      throws InterruptedException {
    BlockingQueue<EnvelopeEncoder> pool = compress ? compressing : plain;
    EnvelopeEncoder encoder = pool.take();
    try {
      output.accept(encoder.encode(message));
    } finally {
      pool.add(encoder);
    }
  }
}
