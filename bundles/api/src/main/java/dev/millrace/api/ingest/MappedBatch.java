package dev.millrace.api.ingest;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The batch that {@link MessageBatch#map} returns. */
record MappedBatch(
    MessageBatch source,
    Function<Message, @Nullable Message> change,
    Consumer<InputException> problems)
    implements MessageBatch {
  @Override
  public int messageCount() {
    return source.messageCount();
  }

  @Override
  public long bytes() {
    return source.bytes();
  }

  @Override
  public @Nullable StoreId store() {
    return source.store();
  }

  @Override
  public long arrivalNanos() {
    return source.arrivalNanos();
  }

  @Override
  public void decode(Sink sink) {
    source.decode(
        new Sink() {
          @Override
          public void accept(Message message) {
            Message changed = change.apply(message);
            if (changed != null) {
              sink.accept(changed);
            }
          }

          @Override
          public boolean takesJoined() {
            return sink.takesJoined();
          }

          @Override
          public void acceptJoined(Message rows, int messages) {
            Message changed = change.apply(rows);
            if (changed != null) {
              sink.acceptJoined(changed, messages);
            }
          }

          @Override
          public void refuse(InputException problem) {
            problems.accept(problem);
            sink.refuse(problem);
          }
        });
  }
}
