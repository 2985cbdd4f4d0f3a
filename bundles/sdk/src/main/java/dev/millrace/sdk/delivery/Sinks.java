package dev.millrace.sdk.delivery;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.internal.transport.HubUrl;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens each kind of sink. */
public final class Sinks {
  private static final Sink.Receipt RECEIVED = new Sink.Receipt(false, 0, null);

  private Sinks() {}

  /** Opens all the sinks. If one fails, closes those that were opened before it. */
  public static List<Sink> openAll(List<Supplier<Sink>> sinks) {
    List<Sink> opened = new ArrayList<>();
    try {
      sinks.forEach(sink -> opened.add(sink.get()));
      return opened;
    } catch (RuntimeException e) {
      for (Sink sink : opened) {
        try {
          sink.close();
        } catch (IOException also) {
          e.addSuppressed(also);
        }
      }
      throw e;
    }
  }

  public static Sink grpc(
      String url,
      HubUrl place,
      @Nullable Path trusted,
      @Nullable String token,
      long maxStaticBytes) {
    return GrpcSink.open(url, place, trusted, token, maxStaticBytes);
  }

  public static Sink file(Path path) {
    try {
      return new FileSink(path.toString(), new FileOutputStream(path.toFile()), path);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + e.getMessage(), e);
    }
  }

  public static Sink stream(OutputStream out) {
    return new FileSink("stream", requireNonNull(out), null);
  }

  public static Sink consumer(Consumer<Message> receiver) {
    return new Local("receiver") {
      @Override
      void deliver(List<Message> messages) {
        messages.forEach(receiver);
      }
    };
  }

  public static Sink store(ChunkStore store) {
    StoreWriter writer = store.openWriter();
    return new Local("store") {
      @Override
      void deliver(List<Message> messages) {
        writer.write(messages);
      }

      @Override
      public void close() {
        writer.close();
      }
    };
  }

  public static Sink ingestor(Ingestor ingestor) {
    IngestSession session = ingestor.open(DamagePolicy.STOP);
    return new Local("store") {
      @Override
      void deliver(List<Message> messages) throws InterruptedException {
        session.submit(MessageBatch.of(messages));
      }

      @Override
      public Receipt confirm(boolean sync) throws InterruptedException {
        pause();
        session.flush();
        return RECEIVED;
      }
    };
  }

  /** A sink in this process. It takes the chunks without encoding, several in each commit. */
  private abstract static class Local implements Sink {
    private static final int MAX_MESSAGES = 256;

    private final String name;
    private final List<Message> waiting = new ArrayList<>();

    Local(String name) {
      this.name = name;
    }

    abstract void deliver(List<Message> messages) throws InterruptedException;

    @Override
    public String name() {
      return name;
    }

    @Override
    public void write(Message message) throws InterruptedException {
      waiting.add(message);
      if (waiting.size() == MAX_MESSAGES) {
        pause();
      }
    }

    @Override
    public void pause() throws InterruptedException {
      if (!waiting.isEmpty()) {
        deliver(List.copyOf(waiting));
        waiting.clear();
      }
    }

    @Override
    public Receipt confirm(boolean sync) throws InterruptedException {
      pause();
      return RECEIVED;
    }
  }
}
