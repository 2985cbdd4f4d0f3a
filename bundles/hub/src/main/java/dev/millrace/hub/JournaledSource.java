package dev.millrace.hub;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.error.Limits;
import dev.millrace.internal.hub.HubSource;
import dev.millrace.internal.journal.Journal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Submits one source's batches to the current pipeline. If that pipeline is closed because its
 * bundle is updated, the source continues with the next one.
 */
final class JournaledSource implements HubSource {
  private static final Timeline INGEST_TIME = Timeline.timestamp(Timeline.INGEST_TIME);

  private final RunningHub hub;
  private final DamagePolicy onDamage;
  private final Consumer<InputException> problems;
  private final OpenStores.Writer writer;

  /**
   * The schemas with ingest_time added, by the original. Making one costs far more than a row does,
   * and a source has few.
   */
  private final Map<ChunkSchema, ChunkSchema> stampedSchemas = new ConcurrentHashMap<>();

  private @Nullable Engine engine;
  private @Nullable IngestSession session;
  private IngestStats earlier = IngestStats.NONE;

  /** The listener hears of damaged messages at once, on any thread. */
  JournaledSource(RunningHub hub, DamagePolicy onDamage, Consumer<InputException> problems) {
    this.hub = hub;
    this.writer = hub.openStores.newWriter();
    this.onDamage = onDamage;
    this.problems = problems;
  }

  private IngestSession session() throws InterruptedException {
    if (session == null) {
      engine = hub.engine.awaitOtherThan(engine);
      session = engine.ingestor.open(onDamage);
    }
    return session;
  }

  @Override
  public int batchMessages() throws InterruptedException {
    return session().batchMessages();
  }

  @Override
  public void submit(MessageBatch batch) throws InterruptedException {
    MessageBatch prepared = batch.map(new Preparation(batch), problems);
    while (true) {
      IngestSession open = session();
      try {
        open.submit(prepared);
        return;
      } catch (IngestClosedException replaced) {
        earlier = earlier.plus(open.flush());
        session = null;
      }
    }
  }

  @Override
  public CompletionStage<Void> whenStored() {
    return session == null ? CompletableFuture.completedStage(null) : session.whenCommitted();
  }

  @Override
  public IngestStats flush() throws InterruptedException {
    return session == null ? earlier : earlier.plus(session.flush());
  }

  /** The stores of the messages that have been decoded so far. */
  Set<StoreId> stores() {
    return writer.stores();
  }

  @Override
  public CompletionStage<Boolean> finish() {
    Set<StoreId> finished = writer.close();
    Journal journal = hub.journal;
    return journal == null ? CompletableFuture.completedStage(false) : journal.whenSynced(finished);
  }

  /**
   * Runs on each message as it is decoded. It discards messages of recordings that were dropped
   * after they arrived, marks the others' recordings as live, and adds the timeline ingest_time if
   * the hub is set to.
   */
  private final class Preparation implements Function<Message, @Nullable Message> {
    private final long arrivalNanos;
    private final long arrival;
    private @Nullable StoreId last;

    Preparation(MessageBatch batch) {
      arrivalNanos = batch.arrivalNanos();
      Instant now = Instant.now();
      arrival =
          TimeUnit.SECONDS.toNanos(now.getEpochSecond())
              + now.getNano()
              - (System.nanoTime() - arrivalNanos);
    }

    @Override
    public @Nullable Message apply(Message message) {
      if (hub.openStores.wasDroppedSince(message.store(), arrivalNanos)) {
        return null;
      }
      if (!message.store().equals(last)) {
        last = message.store();
        writer.writesTo(last);
      }
      return hub.stampsIngestTime
              && message instanceof Message.AddChunk add
              && !add.chunk().isStatic()
              && !add.store().isBlueprint()
              && add.chunk().schema().timelineIndex(INGEST_TIME.name()) < 0
              && 1 + add.chunk().schema().timelineCount() + add.chunk().schema().componentCount()
                  < Limits.COLUMNS
          ? new Message.AddChunk(add.store(), stamped(add.chunk(), arrival))
          : message;
    }
  }

  private Chunk stamped(Chunk chunk, long time) {
    if (stampedSchemas.size() > 1000) {
      stampedSchemas.clear();
    }
    ChunkSchema schema =
        stampedSchemas.computeIfAbsent(
            chunk.schema(),
            plain ->
                new ChunkSchema(
                    Stream.concat(plain.timelines().stream(), Stream.of(INGEST_TIME)).toList(),
                    plain.components()));
    ColumnBuilder times = new ColumnBuilder(INGEST_TIME.type().arrowType());
    for (int row = 0; row < chunk.rowCount(); row++) {
      times.addLong(time);
    }
    List<Column> columns = new ArrayList<>(List.of(chunk.rowIds()));
    for (Timeline timeline : schema.timelines()) {
      TimeColumn own = chunk.times(timeline.name());
      columns.add(own == null ? times.build() : own.values());
    }
    for (int i = 0; i < schema.componentCount(); i++) {
      columns.add(chunk.cells(i));
    }
    return Chunk.of(ChunkId.next(), chunk.entity(), schema, columns.toArray(new Column[0]));
  }
}
