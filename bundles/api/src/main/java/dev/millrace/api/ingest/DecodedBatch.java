package dev.millrace.api.ingest;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Messages that were made in this process. */
record DecodedBatch(List<Message> messages) implements MessageBatch {
  @Override
  public int messageCount() {
    return messages.size();
  }

  @Override
  public long bytes() {
    long bytes = 0;
    for (Message message : messages) {
      bytes += message instanceof Message.AddChunk add ? add.chunk().bytes() : 0;
    }
    return bytes;
  }

  @Override
  public void decode(Sink sink) {
    messages.forEach(sink::accept);
  }

  @Override
  public @Nullable StoreId store() {
    return messages.isEmpty() ? null : messages.get(0).store();
  }
}
