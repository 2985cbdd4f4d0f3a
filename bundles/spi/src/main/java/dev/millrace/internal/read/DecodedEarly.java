package dev.millrace.internal.read;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Records the messages and the errors of a batch as it is decoded, in their order. It then serves
 * as a batch that replays them.
 */
public final class DecodedEarly implements MessageBatch.Sink, MessageBatch {
  private final List<Consumer<MessageBatch.Sink>> steps = new ArrayList<>();
  private long bytes;

  @Override
  public void accept(Message message) {
    bytes += requireNonNull(message) instanceof Message.AddChunk add ? add.chunk().bytes() : 0;
    steps.add(sink -> sink.accept(message));
  }

  @Override
  public void refuse(InputException problem) {
    steps.add(sink -> sink.refuse(problem));
  }

  @Override
  public int messageCount() {
    return steps.size();
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public void decode(MessageBatch.Sink sink) {
    steps.forEach(step -> step.accept(sink));
  }
}
