package dev.millrace.internal.dataframe;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TableRowIds;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ContentHash;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.ConversionException;
import dev.millrace.dataframe.ConversionOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a table into a recording, batch by batch. One thread reads the table, and any thread may
 * convert the slices of rows that it hands out.
 */
public final class Conversion implements MessageSource {

  private static final long SLICE_BYTES = 2 << 20;
  private static final int SLICES_AHEAD =
      2 * Math.min(8, Runtime.getRuntime().availableProcessors());

  final Plan plan;
  final StoreId store;
  final long sending = TableRowIds.startSending();

  /** Null unless the ids count up from a given one. Otherwise they are {@link TableRowIds}. */
  @Nullable RowId firstId;

  long firstRowIndex;
  final AtomicLong skippedRows = new AtomicLong();

  private final TableReader reader;
  private final Map<List<Object>, ChunkSchema> schemas = new ConcurrentHashMap<>();
  private @Nullable List<Column> batch;
  private @Nullable ChunkId chunkId;
  private long batchStart;
  private int position;
  private long slices;

  /** A hash of the whole table if that is known, and otherwise of the current batch. */
  private long salt;

  private boolean knowsWhole;
  private boolean begun;

  /**
   * Reads the first batch. The caller closes the reader when the last message has been decoded.
   *
   * @param table what messages call it
   * @param stem the entity of the columns for which nothing names one
   * @throws ConversionException if the options do not suit the table
   * @throws InputException if a column cannot be carried
   */
  public Conversion(
      TableReader reader,
      String table,
      String stem,
      StoreId store,
      ConversionOptions options,
      Consumer<String> notes) {
    this.reader = reader;
    this.store = store;
    List<Column> first = nextBatch();
    this.plan = new Plan(table, stem, reader.schema(), first, options, notes);
    this.batch = first == null ? null : plan.widened(first);
    String id =
        reader.schema().metadata().getOrDefault(Plan.CHUNK_ID, "").replaceFirst("^chunk_", "");
    if (plan.rowIds >= 0 && id.matches("\\p{XDigit}{32}")) {
      chunkId =
          new ChunkId(
              HexFormat.fromHexDigitsToLong(id, 0, 16), HexFormat.fromHexDigitsToLong(id, 16, 32));
    }
  }

  /**
   * Leaves out the store info, for a recording that has one already. Call it before the first batch
   * is asked for.
   */
  public Conversion withoutStoreInfo() {
    begun = true;
    return this;
  }

  /** Sets the id of the first row, before the first batch is asked for. */
  public Conversion countingFrom(RowId first) {
    firstId = first;
    return this;
  }

  /**
   * Makes the row ids depend on the whole file, or on all files if this is called for each. Call it
   * before the first batch is asked for. A row then counts as a repeat only of a row from an
   * identical file. So every row of a corrected file replaces the earlier value, even a row that
   * matches a still older version of the file.
   */
  public Conversion identifiedBy(ByteSource file) {
    ContentHash hash = knowsWhole ? new ContentHash().add(salt) : new ContentHash();
    byte[] buffer = new byte[1 << 18];
    try {
      long position = 0;
      for (int count;
          (count = file.read(position, buffer, 0, buffer.length)) > 0;
          position += count) {
        hash.add(ByteBuffer.wrap(buffer, 0, count));
      }
    } catch (IOException e) {
      throw new InputException(file.name(), InputException.describe(e));
    }
    salt = hash.value();
    knowsWhole = true;
    return this;
  }

  public List<Timeline> timelines() {
    return plan.indexes.stream().map(index -> index.timeline).toList();
  }

  /**
   * Fails with a {@link ConversionException} if the recording has one of its timelines with another
   * type.
   */
  public void requireFitting(Collection<Timeline> known) {
    for (Timeline own : timelines()) {
      for (Timeline other : known) {
        if (own.name().equals(other.name()) && !own.equals(other)) {
          throw new ConversionException(
              plan.table,
              "its index '"
                  + own.name()
                  + "' is a "
                  + own.type()
                  + ", and the recording's is a "
                  + other.type()
                  + (own.type() == TimeType.SEQUENCE || other.type() == TimeType.SEQUENCE
                      ? "; give plain numbers their unit everywhere, as in ‹index› "
                          + own.name()
                          + ":s"
                      : "; name another timeline, as in ‹index› TIMELINE=COLUMN"));
        }
      }
    }
  }

  /**
   * If the rows are numbered for lack of an index, continues the numbers after a recording's last.
   * Call it before the first batch is asked for.
   */
  public void continueRowsOf(ChunkSource recording) {
    if (plan.indexes.stream().anyMatch(index -> index.parts.isEmpty())) {
      firstRowIndex =
          1
              + Horizon.of(recording.ranges())
                  .times()
                  .getOrDefault(plan.indexes.get(0).timeline.name(), -1L);
    }
  }

  /** Whether the table has Rerun's column of row ids. */
  public boolean keepsRowIds() {
    return plan.rowIds >= 0;
  }

  public long rowsRead() {
    return batchStart + position;
  }

  private @Nullable List<Column> nextBatch() {
    List<Column> columns = reader.next();
    while (columns != null && (columns.isEmpty() || columns.get(0).length() == 0)) {
      columns = reader.next();
    }
    return columns;
  }

  @Override
  public @Nullable MessageBatch next(int maxMessages) {
    if (!begun) {
      begun = true;
      return MessageBatch.of(List.of(Message.SetStoreInfo.of(store)));
    }
    if (batch != null && position == batch.get(0).length()) {
      batchStart += position;
      position = 0;
      chunkId = null;
      List<Column> following = nextBatch();
      batch = following == null ? null : plan.widened(following);
      if (following == null) {
        finishClocks();
      }
    }
    List<Column> columns = batch;
    if (columns == null) {
      return null;
    }
    int from = position;
    if (from == 0 && !knowsWhole && firstId == null && plan.rowIds < 0) {
      ContentHash hash = new ContentHash();
      columns.forEach(column -> hash.add(column, 0, column.length()));
      salt = hash.value();
    }
    int rows =
        chunkId != null
            ? columns.get(0).length()
            : Math.min(TableRowIds.SLICE_ROWS, columns.get(0).length() - from);
    while (rows > 1 && chunkId == null && bytes(columns, from, from + rows) > SLICE_BYTES) {
      rows /= 2;
    }
    position += rows;
    Slice slice =
        new Slice(
            this,
            slices++,
            salt,
            columns,
            batchStart,
            from,
            position,
            2 * bytes(columns, from, position),
            chunkId);
    if (plan.indexes.stream().anyMatch(index -> index.clock != null)) {
      slice.times();
    }
    return slice;
  }

  /** The messages arrive on this thread, but others convert the next few slices meanwhile. */
  @Override
  public void drainTo(MessageBatch.Sink sink) {
    Deque<ForkJoinTask<MessageBatch>> ahead = new ArrayDeque<>();
    try {
      for (MessageBatch batch = next(1); batch != null; batch = next(1)) {
        if (batch instanceof Slice slice && slices > 1) {
          ahead.add(ForkJoinTask.adapt(slice::convertAhead, batch).fork());
        } else {
          batch.decode(sink);
        }
        if (ahead.size() > SLICES_AHEAD) {
          decodeFirst(ahead, sink);
        }
      }
    } finally {
      while (!ahead.isEmpty()) {
        decodeFirst(ahead, sink);
      }
    }
  }

  /** Passes on the oldest slice. If it fails, the slices after it are discarded. */
  private static void decodeFirst(Deque<ForkJoinTask<MessageBatch>> ahead, MessageBatch.Sink sink) {
    List<ForkJoinTask<MessageBatch>> all = List.copyOf(ahead);
    ahead.clear();
    ForkJoinTask<MessageBatch> newest = all.get(all.size() - 1);
    if (!all.get(0).isDone() && newest.tryUnfork()) {
      newest.quietlyInvoke();
    }
    all.get(0).join().decode(sink);
    ahead.addAll(all.subList(1, all.size()));
  }

  private void finishClocks() {
    try {
      plan.indexes.forEach(index -> Optional.ofNullable(index.clock).ifPresent(Clock::finish));
    } catch (MalformedDataException ambiguous) {
      throw new InputException(plan.table, String.valueOf(ambiguous.getMessage()));
    }
  }

  /** Whether the time zone in the options applies to any timeline. */
  public boolean usesZone() {
    return plan.indexes.stream().anyMatch(index -> index.clock instanceof LocalClock);
  }

  private static long bytes(List<Column> columns, int from, int to) {
    return columns.stream().mapToLong(column -> column.bytes(from, to)).sum();
  }

  ChunkSchema schema(List<Timeline> timelines, List<Cells> components) {
    return schemas.computeIfAbsent(
        List.of(List.copyOf(timelines), components),
        unused ->
            new ChunkSchema(timelines, components.stream().map(cells -> cells.spec).toList()));
  }

  /** The rows so far that were left out for a null time. */
  public long skippedRows() {
    return skippedRows.get();
  }
}
