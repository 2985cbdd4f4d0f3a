package dev.millrace.spark.write;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.LastValues;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.rrd.RrdWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one recording's rows into batches, converts those to chunks, and writes the chunks to a
 * file.
 */
final class RecordingWriter implements Closeable {
  private static final int BATCH_ROWS = 4096;
  private static final long BATCH_BYTES = 8 << 20;

  final StoreId store;
  private final Layout layout;
  private final OutputStream out;
  private final RrdWriter writer;

  private final BitSet repeating = new BitSet();
  private final Map<Integer, Object> firstValues = new HashMap<>();
  private final Map<EntityPath, LastValues> statics = new LinkedHashMap<>();

  private List<ColumnBuilder> builders;
  private @Nullable List<Column> ready;
  private @Nullable Conversion conversion;
  private int rows;
  private long bytes;
  private long rowsFed;

  RecordingWriter(Layout layout, StoreId store, OutputStream out) throws IOException {
    this.layout = layout;
    this.store = store;
    this.out = out;
    this.writer = new RrdWriter(out);
    this.builders = newBuilders();
    IntStream.range(0, layout.places.length).filter(layout::repeats).forEach(repeating::set);
  }

  private List<ColumnBuilder> newBuilders() {
    return layout.table.fields().stream().map(field -> new ColumnBuilder(field.type())).toList();
  }

  void add(InternalRow row) {
    for (int i = 0; i < layout.places.length; i++) {
      StructField column = layout.schema.fields()[layout.places[i]];
      try {
        if (repeating.get(i) && isRepeat(i, row, column)) {
          builders.get(i).addNull();
          continue;
        }
        ArrowValues.add(
            builders.get(i),
            layout.table.fields().get(i).type(),
            row,
            layout.places[i],
            column.dataType());
      } catch (IllegalArgumentException | ArithmeticException | IllegalStateException e) {
        throw new InputException(
            store.toString(), "column '" + column.name() + "': " + e.getMessage());
      }
    }
    bytes +=
        row instanceof org.apache.spark.sql.catalyst.expressions.UnsafeRow packed
            ? packed.getSizeInBytes()
            : 8L * row.numFields();
    if (++rows == BATCH_ROWS || bytes >= BATCH_BYTES) {
      flush();
    }
  }

  private boolean isRepeat(int column, InternalRow row, StructField field) {
    int place = layout.places[column];
    Object first = firstValues.get(column);
    if (row.isNullAt(place)) {
      return true;
    } else if (first == null) {
      firstValues.put(column, InternalRow.copyValue(row.get(place, field.dataType())));
      return false;
    } else if (!Objects.deepEquals(first, row.get(place, field.dataType()))) {
      throw new IllegalArgumentException(
          "it was read as static data, and now has several values; withMetadata(name, {}) makes it an ordinary column");
    }
    return true;
  }

  /**
   * Converts the gathered rows. The conversion pulls its input, so it is run only until it has used
   * this batch.
   */
  private void flush() {
    ready = builders.stream().map(ColumnBuilder::view).toList();
    builders = newBuilders();
    rowsFed += rows;
    rows = 0;
    bytes = 0;
    Conversion running =
        conversion != null ? conversion : layout.convert(store, () -> ready, note -> {});
    conversion = running;
    while (running.rowsRead() < rowsFed) {
      requireNonNull(running.next(1)).decode(MessageBatch.Sink.strict(this::write));
    }
  }

  private void write(Message message) {
    if (!(message instanceof Message.AddChunk add)) {
      writer.writeUnchecked(message);
    } else if (add.chunk().isStatic()) {
      statics
          .computeIfAbsent(add.chunk().entity(), unused -> new LastValues(null))
          .offer(add.chunk());
    } else {
      writeCells(add.chunk());
    }
  }

  /** Writes a chunk without its all-null rows and columns, of which a wide table has many. */
  private void writeCells(Chunk chunk) {
    BitSet keptRows = new BitSet();
    BitSet keptColumns = new BitSet();
    for (int column = 0; column < chunk.schema().componentCount(); column++) {
      Column cells = chunk.cells(column);
      keptColumns.set(column, cells.nullCount() < cells.length());
      IntStream.range(0, cells.length()).filter(row -> !cells.isNull(row)).forEach(keptRows::set);
    }
    if (!keptRows.isEmpty()) {
      writer.writeUnchecked(
          new Message.AddChunk(store, Chunks.filter(chunk.select(keptColumns), keptRows)));
    }
  }

  void finish() throws IOException {
    if (rows > 0) {
      flush();
    }
    statics.values().forEach(winners -> winners.chunks().forEach(this::writeCells));
    writer.finish();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
