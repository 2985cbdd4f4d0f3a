package dev.millrace.bag;

import dev.millrace.api.importer.Import;
import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.bag.decode.Decoders;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns a {@link Bag} into a recording. {@link #next} only groups the bag's blocks into batches.
 * Each batch reads and decodes its own blocks, so that several threads can share that work.
 */
public final class BagImport implements Import {
  /** The options that every bag takes. */
  public static final Set<String> OPTIONS =
      Set.of("topics", "from", "to", "scalars", "structs", "msg-path");

  /**
   * Small enough that a batch's buffers stay in the processor's cache, and large enough for chunks
   * of a useful size.
   */
  private static final long BATCH_BYTES = 900 << 10;

  private final String name;
  private final Bag bag;
  private final ImportRequest request;
  private final TopicChoice choice;
  private final Decoders decoders;
  private final boolean scalars;
  private final boolean structs;
  private final Map<Topic, TopicConverter> converters = new ConcurrentHashMap<>();
  private boolean begun;
  private boolean ended;

  private BagImport(String name, Bag bag, ImportRequest request) {
    this.name = name;
    this.bag = bag;
    this.request = request;
    this.choice = new TopicChoice(request, Objects.requireNonNullElse(bag.start(), 0L));
    this.decoders = new Decoders(request.values("msg-path").stream().map(Path::of).toList());
    this.scalars = flag("scalars");
    this.structs = flag("structs");
  }

  /**
   * Starts an import. Closing the import closes the bag, and so does a failure of this method.
   *
   * @param name the bag's name in errors and warnings
   * @throws InputException if the value of an option is wrong
   */
  public static Import of(String name, Bag bag, ImportRequest request) throws IOException {
    try {
      return new BagImport(name, bag, request);
    } catch (MalformedDataException e) {
      bag.close();
      throw new InputException(name, String.valueOf(e.getMessage()));
    }
  }

  private boolean flag(String option) {
    String value = Objects.requireNonNullElse(request.value(option), "false");
    ByteReader.require(
        value.equals("true") || value.equals("false"),
        "the option " + option + " is true or false, not '" + value + "'");
    return value.equals("true");
  }

  @Override
  public @Nullable MessageBatch next(int maxMessages) {
    if (!begun) {
      begun = true;
      List<Message> first = new ArrayList<>(List.of(Message.SetStoreInfo.of(request.store())));
      first.addAll(messages(Descriptions.ofStart(bag.start())));
      return MessageBatch.of(first);
    }
    if (ended) {
      return null;
    }
    List<Bag.Block> blocks = new ArrayList<>();
    long bytes = 0;
    try {
      for (Bag.Block block;
          bytes < BATCH_BYTES && (block = bag.next(choice)) != null;
          bytes += block.bytes()) {
        blocks.add(block);
      }
    } catch (IOException e) {
      throw new InputException(name, InputException.describe(e));
    }
    if (!blocks.isEmpty()) {
      return new Batch(blocks, bytes);
    }
    ended = true;
    choice.requireMatch(name);
    List<Message> last = messages(Descriptions.ofBag(bag));
    return last.isEmpty() ? null : MessageBatch.of(last);
  }

  private List<Message> messages(List<Chunk> chunks) {
    return chunks.stream()
        .<Message>map(chunk -> new Message.AddChunk(request.store(), chunk))
        .toList();
  }

  @Override
  public void close() throws IOException {
    bag.close();
  }

  private TopicConverter converterOf(Topic topic) {
    return converters.computeIfAbsent(
        topic,
        unused ->
            new TopicConverter(
                topic,
                decoders,
                scalars,
                structs,
                problem ->
                    request
                        .warnings()
                        .accept(new InputException(name, "topic " + topic.name + ": " + problem))));
  }

  /** One topic's wanted messages in a batch. */
  private record Gathered(@Nullable TimeRange wanted, Envelopes messages) {}

  private final class Batch implements MessageBatch, Bag.Sink {
    private final List<Bag.Block> blocks;
    private final long bytes;
    private final Map<Topic, Gathered> gathered = new LinkedHashMap<>();

    Batch(List<Bag.Block> blocks, long bytes) {
      this.blocks = blocks;
      this.bytes = bytes;
    }

    @Override
    public int messageCount() {
      return blocks.size();
    }

    @Override
    public long bytes() {
      return 2 * bytes;
    }

    @Override
    public void accept(
        Topic topic,
        long position,
        long logTime,
        long publishTime,
        byte[] data,
        int at,
        int length) {
      Gathered own = gathered.get(topic);
      if (own == null) {
        own = new Gathered(choice.of(topic), new Envelopes());
        gathered.put(topic, own);
      }
      if (own.wanted != null && own.wanted.contains(logTime)) {
        own.messages.add(position, logTime, publishTime, data, at, length);
      }
    }

    @Override
    public void decode(MessageBatch.Sink sink) {
      for (Bag.Block block : blocks) {
        InputException damage;
        try {
          block.content().read(this);
          continue;
        } catch (InputException e) {
          damage = e;
        } catch (IOException e) {
          damage = new InputException(name, InputException.describe(e));
        }
        flush(sink);
        sink.refuse(damage);
      }
      flush(sink);
    }

    private void flush(MessageBatch.Sink sink) {
      gathered.forEach(
          (topic, own) -> {
            if (own.messages.size() > 0) {
              converterOf(topic)
                  .convert(
                      own.messages,
                      chunk -> sink.accept(new Message.AddChunk(request.store(), chunk)));
            }
          });
      gathered.clear();
    }
  }
}
