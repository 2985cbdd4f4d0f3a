package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.CollectionStep;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.api.store.Transaction;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkBuilder;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.ingest.Pipeline;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.RrdReader;
import dev.millrace.rrd.RrdWriter;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.inline.InlineStrategy;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import dev.millrace.worker.perstore.PerStoreStrategy;
import dev.millrace.worker.single.SingleStrategy;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Short ways to make, write and read recordings. */
final class Recordings {
  static final StoreId STORE = StoreId.recording("tests", "one");
  static final Timeline FRAME = Timeline.sequence("frame");
  static final ComponentSpec VALUE = Archetypes.SCALARS.field("scalars");

  static final ComponentSpec BLOB = Archetypes.ENCODED_IMAGE.field("blob");

  private Recordings() {}

  static Path fixture(String name) {
    return Path.of("fixtures", name + ".rrd").toAbsolutePath();
  }

  static Stream<Path> fixtures() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("fixtures").toAbsolutePath())) {
      return files.filter(file -> file.toString().endsWith(".rrd")).sorted().toList().stream();
    }
  }

  static Message.AddChunk scalar(String entity, long frame) {
    return add(entity, Row.builder().at(FRAME, frame).with(VALUE, (double) frame).build());
  }

  static Message.AddChunk add(String entity, Row... rows) {
    ChunkBuilder chunk = Chunk.builder(EntityPath.parse(entity));
    Stream.of(rows).forEach(chunk::add);
    return new Message.AddChunk(STORE, chunk.build());
  }

  static byte[] write(List<? extends Message> messages) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RrdWriter writer = new RrdWriter(out);
    for (Message message : messages) {
      writer.write(message);
    }
    writer.finish();
    return out.toByteArray();
  }

  static byte[] export(List<? extends ChunkSource> stores, ChunkLimits limits) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RrdWriter writer = new RrdWriter(out);
    Excerpt.copyAll(stores, limits, writer::writeUnchecked);
    writer.finish();
    return out.toByteArray();
  }

  static ByteSource stream(byte[] bytes) {
    return ByteSource.of("input", new ByteArrayInputStream(bytes));
  }

  /** A reader for which a warning is a failure. */
  static MessageSource reader(ByteSource bytes) {
    return new RrdReader(
        bytes,
        warning -> {
          throw warning;
        });
  }

  static Snapshot load(byte[] bytes) {
    return MemoryStore.load(reader(stream(bytes)));
  }

  static byte[] concat(byte[]... parts) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Stream.of(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  static List<IngestStrategy> strategies() {
    return List.of(
        new InlineStrategy(),
        new SingleStrategy(),
        new PerStoreStrategy(),
        new PartitionedStrategy());
  }

  static Pipeline pipeline(
      ChunkStore store, IngestStrategy strategy, int workers, int queueMessages) {
    Pipeline pipeline = new Pipeline(store, warning -> {});
    pipeline.addStrategy(strategy);
    pipeline.configure(
        IngestSettings.defaults()
            .withStrategy(strategy.name())
            .withWorkers(workers)
            .withQueueMessages(queueMessages));
    return pipeline;
  }

  /** One line per cell, sorted, so that a cell stored twice shows. */
  static List<String> cells(Stream<Chunk> chunks) {
    List<String> lines = new ArrayList<>();
    chunks.forEach(
        chunk -> {
          for (int i = 0; i < chunk.rowCount(); i++) {
            Row row = chunk.row(i);
            row.cells()
                .forEach(
                    (name, cell) ->
                        lines.add(
                            String.join(
                                " ",
                                chunk.entity().toString(),
                                row.id().toString(),
                                row.times().toString(),
                                name.toString(),
                                cell.instanceType().toString(),
                                show(cell.toList()))));
          }
        });
    Collections.sort(lines);
    return lines;
  }

  static List<String> cells(ChunkSource store) {
    return cells(chunks(store));
  }

  static Stream<Chunk> chunks(ChunkSource store) {
    return store.entities().stream()
        .flatMap(entity -> store.chunks(entity).stream())
        .map(ChunkHandle::load);
  }

  /** A ByteBuffer's own text does not show its bytes. */
  private static String show(List<Object> values) {
    return values.stream()
        .map(
            value ->
                value instanceof ByteBuffer bytes
                    ? ISO_8859_1.decode(bytes).toString()
                    : String.valueOf(value))
        .toList()
        .toString();
  }

  /** One chunk with a row for each of these frames. */
  static Message.AddChunk scalars(String entity, long from, long to) {
    return add(
        entity,
        LongStream.range(from, to)
            .mapToObj(frame -> Row.builder().at(FRAME, frame).with(VALUE, (double) frame).build())
            .toArray(Row[]::new));
  }

  static Message.AddChunk in(StoreId store, Message.AddChunk message) {
    return new Message.AddChunk(store, message.chunk());
  }

  /** A cell for {@link #BLOB}, or any component of its type. */
  static Cell blob(byte[] bytes) {
    ColumnBuilder cells = new ColumnBuilder(BLOB.type());
    for (byte value : bytes) {
      cells.items().items().addLong(value);
    }
    cells.items().endList();
    cells.endList();
    ColumnBuilder ids = new ColumnBuilder(RowId.ARROW_TYPE);
    ids.addHalves(1, 1);
    return Chunk.of(
            ChunkId.next(),
            EntityPath.ROOT,
            new ChunkSchema(List.of(), List.of(BLOB)),
            ids.build(),
            cells.build())
        .cell(0, 0);
  }

  /** A blob that does not compress. */
  static Cell noise(int bytes) {
    byte[] noise = new byte[bytes];
    new Random(bytes).nextBytes(noise);
    return blob(noise);
  }

  /** One frame of a camera, with so many bytes that do not compress. */
  static Message.AddChunk image(long frame, int bytes) {
    return add(
        "/camera", Row.builder().at(FRAME, frame).with(BLOB.descriptor(), noise(bytes)).build());
  }

  static List<Message.AddChunk> additions(List<? extends Message> messages) {
    return messages.stream()
        .filter(Message.AddChunk.class::isInstance)
        .map(Message.AddChunk.class::cast)
        .toList();
  }

  static List<String> cells(List<? extends Message> messages) {
    return cells(additions(messages).stream().map(Message.AddChunk::chunk));
  }

  /** The frames of the temporal rows, sorted, so that a row that is there twice shows. */
  static List<Long> frames(Stream<Chunk> chunks) {
    return chunks
        .filter(chunk -> !chunk.isStatic())
        .flatMap(chunk -> IntStream.range(0, chunk.rowCount()).mapToObj(chunk.times("frame")::at))
        .sorted()
        .toList();
  }

  static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  /** Collects all the temporal rows that a store can give up. */
  static void collectHistory(ChunkStore store, StoreWriter writer) {
    for (CollectionStep step = writer.collect(0, Long.MAX_VALUE);
        step != null;
        step = writer.collect(0, Long.MAX_VALUE)) {
      commit(store, step);
    }
  }

  /** Applies and publishes a transaction on this thread. */
  static CommitReport commit(ChunkStore store, Transaction transaction) {
    long commit = store.snapshot().commit() + 1;
    BitSet.valueOf(new long[] {transaction.partitions()}).stream()
        .forEach(partition -> transaction.apply(partition, commit));
    return transaction.publish(commit);
  }

  /** The first store of a file with a footer, as the commands read it. */
  static ChunkSource merged(ByteSource file) throws IOException {
    return MergedRecordings.merge(
        RrdFile.stores(file).orElseThrow().subList(0, 1),
        Holding.Repeats.POSSIBLE,
        ReadingMemory.about(64 << 20));
  }
}
