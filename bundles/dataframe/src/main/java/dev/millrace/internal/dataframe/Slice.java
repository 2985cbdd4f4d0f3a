package dev.millrace.internal.dataframe;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TableRowIds;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.ContentHash;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some rows of a table's batch, which any worker turns into chunks. */
final class Slice implements MessageBatch {
  /** Rows that go into the same chunks: of one entity, and with the same times missing. */
  private record Group(EntityPath entity, BitSet missing) {}

  /** The components that share a chunk. */
  private record Target(EntityPath entity, boolean isStatic, int form) {}

  /** A chunk that lacks only its row ids. */
  private record Draft(
      EntityPath entity, ChunkSchema schema, List<Column> columns, Rows rows, boolean isWhole) {}

  private final Conversion conversion;
  private final long number;
  private final long salt;
  private final Plan plan;
  private final List<Column> batch;
  private final long batchStart;
  private final int from;
  private final int to;
  private final long bytes;
  private final @Nullable ChunkId id;

  /** The rows that cannot be converted, and why. */
  private final SortedMap<Integer, String> bad = new TreeMap<>();

  private long @Nullable [][] times;
  private @Nullable List<Message> converted;
  private @Nullable MillraceException failure;

  /** The batch begins at that row of the table. The id is for a batch that is a chunk already. */
  Slice(
      Conversion conversion,
      long number,
      long salt,
      List<Column> batch,
      long batchStart,
      int from,
      int to,
      long bytes,
      @Nullable ChunkId id) {
    this.conversion = conversion;
    this.number = number;
    this.salt = salt;
    this.plan = conversion.plan;
    this.batch = batch;
    this.batchStart = batchStart;
    this.from = from;
    this.to = to;
    this.bytes = bytes;
    this.id = id;
  }

  @Override
  public int messageCount() {
    return 1;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public StoreId store() {
    return conversion.store;
  }

  @Override
  public void decode(Sink sink) {
    List<Message> messages;
    try {
      if (failure != null) {
        throw failure;
      }
      messages = converted != null ? converted : convertSoundRows();
    } catch (InputException e) {
      throw e;
    } catch (MillraceException e) {
      sink.refuse(
          new InputException(
              plan.table,
              "rows "
                  + (batchStart + from + 1)
                  + " to "
                  + (batchStart + to)
                  + ": "
                  + e.getMessage()));
      return;
    }
    bad.forEach(
        (row, cause) ->
            sink.refuse(InputException.inRow(plan.table, "row " + (batchStart + row + 1), cause)));
    messages.forEach(sink::accept);
  }

  /** Does the work of {@link #decode}, which reports the outcome. */
  void convertAhead() {
    try {
      converted = convertSoundRows();
    } catch (MillraceException e) {
      failure = e;
    }
  }

  private List<Message> convertSoundRows() {
    long[][] all = times();
    while (true) {
      BitSet skipped = new BitSet();
      List<Draft> drafts = new ArrayList<>();
      try {
        groups(all, skipped).forEach((group, rows) -> convert(group, rows, all, drafts));
      } catch (RowException e) {
        refuse(e);
        continue;
      }
      conversion.skippedRows.addAndGet(skipped.cardinality());
      return finish(drafts);
    }
  }

  private void refuse(RowException row) {
    bad.putIfAbsent(row.row, String.valueOf(row.getMessage()));
  }

  private List<Message> finish(List<Draft> drafts) {
    RowId firstId = firstId(drafts);
    Map<Rows, Column> ids = new HashMap<>();
    List<Message> messages = new ArrayList<>();
    for (Draft draft : drafts) {
      List<Column> columns =
          new ArrayList<>(List.of(ids.computeIfAbsent(draft.rows, rows -> rowIds(rows, firstId))));
      columns.addAll(draft.columns);
      ChunkId chunk = id != null && draft.isWhole ? id : ChunkId.next();
      messages.add(
          new Message.AddChunk(
              conversion.store,
              Chunk.of(chunk, draft.entity, draft.schema, columns.toArray(new Column[0]))));
    }
    return messages;
  }

  /**
   * Reads the times once. If an index has a clock, the slices must be asked in order, by one
   * thread.
   */
  long[][] times() {
    try {
      times = times != null ? times : plan.indexes.stream().map(this::times).toArray(long[][]::new);
      return times;
    } catch (MalformedDataException ambiguous) {
      throw new InputException(plan.table, String.valueOf(ambiguous.getMessage()));
    }
  }

  private long[] times(Index index) {
    return index.parts.isEmpty()
        ? LongStream.range(from, to)
            .map(row -> conversion.firstRowIndex + batchStart + row)
            .toArray()
        : index.read(batch, batchStart, from, to, this::refuse);
  }

  private static boolean isComplete(long[] times) {
    for (long time : times) {
      if (time == Index.NONE) {
        return false;
      }
    }
    return true;
  }

  private Map<Group, Rows> groups(long[][] times, BitSet skipped) {
    Map<Group, Rows> groups = new LinkedHashMap<>();
    Map<String, EntityPath> paths = new HashMap<>();
    if (plan.entityColumn < 0 && bad.isEmpty() && Stream.of(times).allMatch(Slice::isComplete)) {
      groups
          .computeIfAbsent(new Group(plan.defaultEntity, new BitSet()), unused -> new Rows())
          .add(from, to);
      return groups;
    }
    for (int row = from; row < to; row++) {
      BitSet missing = new BitSet();
      for (int i = 0; i < times.length; i++) {
        missing.set(i, times[i][row - from] == Index.NONE);
      }
      if (bad.containsKey(row)) {
        continue;
      }
      if (missing.isEmpty() || (plan.sparseTimes && missing.cardinality() < times.length)) {
        EntityPath entity = entityOf(row, paths);
        if (entity != null) {
          groups
              .computeIfAbsent(new Group(entity, missing), unused -> new Rows())
              .add(row, row + 1);
        } else {
          bad.put(
              row,
              "column '"
                  + plan.nameOf(plan.entityColumn)
                  + "' has no entity path, as text or a whole number");
        }
      } else if (plan.options.skipNullTimes()) {
        skipped.set(row);
      } else {
        bad.put(
            row,
            "column '"
                + plan.indexes.get(missing.nextSetBit(0)).name()
                + "' has no time; ‹skip-null-times› leaves such rows out");
      }
    }
    return groups;
  }

  private @Nullable EntityPath entityOf(int row, Map<String, EntityPath> known) {
    if (plan.entityColumn < 0) {
      return plan.defaultEntity;
    }
    Object path = Values.get(batch.get(plan.entityColumn), row);
    if (!(path instanceof String || path instanceof Long)) {
      return null;
    }
    return known.computeIfAbsent(
        path.toString(), text -> EntityPath.parse(plan.defaultEntity + "/" + text));
  }

  private void convert(Group group, Rows rows, long[][] times, List<Draft> drafts) {
    List<Timeline> timelines = new ArrayList<>();
    List<Column> timed = new ArrayList<>();
    for (int i = group.missing.nextClearBit(0);
        i < times.length;
        i = group.missing.nextClearBit(i + 1)) {
      timelines.add(plan.indexes.get(i).timeline);
      ColumnBuilder values = new ColumnBuilder(plan.indexes.get(i).timeline.type().arrowType());
      long[] all = times[i];
      rows.forEachRun((start, end) -> values.addLongs(all, start - from, end - from));
      timed.add(values.build());
    }
    Map<Target, SortedMap<String, Cells>> targets = new LinkedHashMap<>();
    for (Cells cells : plan.components) {
      if (plan.isTyped(cells) && !rows.hasValueIn(batch.get(cells.firstSource()))) {
        continue;
      }
      EntityPath entity =
          cells.entity != null
              ? cells.entity
              : cells.child == null ? group.entity : group.entity.child(cells.child);
      if (targets
              .computeIfAbsent(
                  new Target(entity, cells.isStatic, cells.form), unused -> new TreeMap<>())
              .put(cells.spec.name(), cells)
          != null) {
        throw new MalformedDataException(
            "two columns are the component '" + cells.spec.name() + "' of " + entity);
      }
    }
    targets.forEach(
        (target, components) -> {
          List<Column> columns = new ArrayList<>(target.isStatic ? List.of() : timed);
          components.values().forEach(cells -> columns.add(cells.of(batch, rows)));
          ChunkSchema schema =
              conversion.schema(
                  target.isStatic ? List.of() : timelines, List.copyOf(components.values()));
          drafts.add(
              new Draft(
                  target.entity,
                  schema,
                  columns,
                  rows,
                  targets.size() == 1
                      && !columns.isEmpty()
                      && columns.get(0).length() == to - from));
        });
  }

  /**
   * The id of the slice's first row. It follows from what the slice has become, and so from the
   * options too.
   */
  private RowId firstId(List<Draft> drafts) {
    RowId given = conversion.firstId;
    if (given != null) {
      return new RowId(given.nanos(), given.counter() + batchStart + from);
    }
    ContentHash hash = new ContentHash().add(salt);
    for (Draft draft : plan.rowIds >= 0 ? List.<Draft>of() : drafts) {
      hash.add(draft.entity.toString()).add(draft.schema.toString());
      draft.columns.forEach(column -> hash.add(column, 0, column.length()));
    }
    return TableRowIds.first(conversion.sending, number, hash.value());
  }

  /** New ids rise with the rows of the table, so that the later of two rows at one time wins. */
  private Column rowIds(Rows rows, RowId firstId) {
    ColumnBuilder ids = new ColumnBuilder(RowId.ARROW_TYPE);
    rows.forEachRun(
        (start, end) -> {
          if (plan.rowIds >= 0) {
            ids.append(batch.get(plan.rowIds), start, end);
          } else {
            ids.addSeries(firstId.nanos(), firstId.counter() + start - from, end - start);
          }
        });
    return ids.build();
  }
}
