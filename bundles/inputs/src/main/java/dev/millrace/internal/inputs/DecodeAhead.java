package dev.millrace.internal.inputs;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.internal.read.DecodedEarly;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a source's next few batches on other threads. It is for commands that read a source
 * directly, since otherwise the ingestion pipeline does this.
 */
final class DecodeAhead implements MessageSource {
  private static final int MAX_BATCHES =
      2 * Math.min(16, Runtime.getRuntime().availableProcessors());
  private static final long MAX_BYTES = 64 << 20;

  private record Pending(long bytes, ForkJoinTask<DecodedEarly> decoded) {}

  private final MessageSource source;
  private final Deque<Pending> pending = new ArrayDeque<>();
  private long bytes;
  private boolean ended;

  DecodeAhead(MessageSource source) {
    this.source = source;
  }

  @Override
  public @Nullable MessageBatch next(int maxMessages) {
    while (!ended && pending.size() < MAX_BATCHES && bytes < MAX_BYTES) {
      MessageBatch batch = source.next(maxMessages);
      ended = batch == null;
      if (batch != null) {
        bytes += batch.bytes();
        pending.add(
            new Pending(
                batch.bytes(),
                ForkJoinTask.adapt(
                        () -> {
                          DecodedEarly decoded = new DecodedEarly();
                          batch.decode(decoded);
                          return decoded;
                        })
                    .fork()));
      }
    }
    Pending first = pending.poll();
    if (first == null) {
      return null;
    }
    bytes -= first.bytes;
    return first.decoded.join();
  }
}
