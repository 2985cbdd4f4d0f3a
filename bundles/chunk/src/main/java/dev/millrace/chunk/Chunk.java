package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Footprint;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one entity, as columns: row ids, times, and a list of instances per component. A chunk is
 * immutable and was validated when it was made, so any thread may keep it.
 *
 * <p>A null cell was not logged in its row, and queries look past it. An empty cell was logged as
 * empty, and hides older values.
 */
public final class Chunk {
  private final ChunkId id;
  private final EntityPath entity;
  private final ChunkSchema schema;
  private final Column rowIds;

  /**
   * This array and the next follow the schema's order. Each column is as long as {@link #rowIds}.
   */
  private final TimeColumn[] times;

  private final Column[] components;
  private final boolean sortedByRowId;

  /** A copy of the columns' length, which saves subscribers on other cores a cache miss. */
  private final int rowCount;

  /**
   * Caches {@link #bits()} if that fits in an int, and is otherwise 0. Threads may race to set it,
   * since all compute the same value.
   */
  private int knownBits;

  Chunk(
      ChunkId id,
      EntityPath entity,
      ChunkSchema schema,
      Column rowIds,
      TimeColumn[] times,
      Column[] components,
      boolean sortedByRowId) {
    this.id = id;
    this.entity = entity;
    this.schema = schema;
    this.rowIds = rowIds;
    this.rowCount = rowIds.length();
    this.times = times;
    this.components = components;
    this.sortedByRowId = sortedByRowId;
  }

  /**
   * Makes a chunk of the row ids, then each timeline, then each component, in the schema's order.
   *
   * @throws MalformedDataException if the columns do not fit the schema or each other
   */
  public static Chunk of(ChunkId id, EntityPath entity, ChunkSchema schema, Column... columns) {
    return ChunkChecks.assemble(id, entity, schema, columns);
  }

  /** Starts a chunk that is put together from rows. */
  public static ChunkBuilder builder(EntityPath entity) {
    return new ChunkBuilder(entity);
  }

  public ChunkId id() {
    return id;
  }

  public EntityPath entity() {
    return entity;
  }

  public ChunkSchema schema() {
    return schema;
  }

  public boolean isStatic() {
    return times.length == 0;
  }

  public int rowCount() {
    return rowCount;
  }

  public Column rowIds() {
    return rowIds;
  }

  public RowId rowId(int row) {
    return new RowId(rowIds.getHalf(row, 0), rowIds.getHalf(row, 1));
  }

  /** Compares this chunk's id at {@code row} with another's, making no objects. */
  public int compareRowIds(int row, Chunk other, int otherRow) {
    return compareRowIds(rowIds, row, other.rowIds, otherRow);
  }

  static int compareRowIds(Column a, int rowA, Column b, int rowB) {
    int order = Long.compareUnsigned(a.getHalf(rowA, 0), b.getHalf(rowB, 0));
    return order != 0 ? order : Long.compareUnsigned(a.getHalf(rowA, 1), b.getHalf(rowB, 1));
  }

  /** Whether each row id is above the one before, which also means that none repeats. */
  public boolean isSortedByRowId() {
    return sortedByRowId;
  }

  /** The times on a timeline, by its position in the schema. */
  public TimeColumn times(int timeline) {
    return times[timeline];
  }

  /** The times on the named timeline, or null if the chunk does not have that timeline. */
  public @Nullable TimeColumn times(String timeline) {
    int index = schema.timelineIndex(timeline);
    return index < 0 ? null : times[index];
  }

  /** Whether every timeline is sorted. */
  public boolean isSortedByTime() {
    for (TimeColumn column : times) {
      if (!column.isSorted()) {
        return false;
      }
    }
    return true;
  }

  /** The cells of a component, by its position in the schema. */
  public Column cells(int component) {
    return components[component];
  }

  /**
   * Returns the cell of a component, by its position in the schema, or null if the component was
   * not logged in this row.
   */
  public @Nullable Cell cell(int component, int row) {
    Column lists = components[component];
    return lists.isNull(row) ? null : new Cell(lists, row);
  }

  public Row row(int row) {
    Row.Builder builder = Row.builder().id(rowId(row));
    for (int i = 0; i < times.length; i++) {
      builder.at(schema.timelines().get(i), times[i].at(row));
    }
    for (int i = 0; i < components.length; i++) {
      Cell cell = cell(i, row);
      if (cell != null) {
        builder.with(schema.components().get(i).descriptor(), cell);
      }
    }
    return builder.build();
  }

  /**
   * Returns a chunk with only the components at the given positions, under a new id. No column is
   * copied.
   */
  public Chunk select(BitSet keptComponents) {
    List<ComponentSpec> specs = new ArrayList<>();
    Column[] kept = new Column[keptComponents.cardinality()];
    for (int i = keptComponents.nextSetBit(0); i >= 0; i = keptComponents.nextSetBit(i + 1)) {
      kept[specs.size()] = components[i];
      specs.add(schema.components().get(i));
    }
    ChunkSchema narrower = new ChunkSchema(schema.timelines(), specs);
    return new Chunk(ChunkId.next(), entity, narrower, rowIds, times, kept, sortedByRowId);
  }

  /**
   * The approximate Arrow bytes that a copy of the rows from {@code from} up to {@code to} would
   * take. A wider range never gives a smaller result.
   */
  public long bytes(int from, int to) {
    return ((to - from == rowCount ? bits() : measure(from, to)) + 7) >>> 3;
  }

  public long bytes() {
    return bytes(0, rowCount);
  }

  /**
   * The size in bits of the chunk's row ids, times and cells. As with {@link Column#bits}, the sum
   * is the same however the rows are divided into chunks.
   */
  public long bits() {
    int known = knownBits;
    if (known != 0) {
      return known;
    }
    long bits = measure(0, rowCount);
    knownBits = bits > Integer.MAX_VALUE ? 0 : (int) bits;
    return bits;
  }

  private long measure(int from, int to) {
    long bits = (128 + 64L * times.length) * (to - from);
    for (Column cells : components) {
      bits += cells.bits(from, to);
    }
    return bits;
  }

  /** All the heap that this chunk keeps alive, except for its entity path and schema. */
  public long heapBytes() {
    long bytes =
        Footprint.object(6, 9)
            + Footprint.object(0, 20)
            + Footprint.references(times.length)
            + Footprint.references(components.length)
            + rowIds.heapBytes();
    for (TimeColumn column : times) {
      bytes += Footprint.object(1, 17) + column.values().heapBytesBeside(rowIds);
    }
    for (Column cells : components) {
      bytes += cells.heapBytesBeside(rowIds);
    }
    return bytes;
  }

  @Override
  public String toString() {
    return id + " " + entity + " " + schema + ", " + rowCount() + " rows";
  }

  /** Whether any cell of a component, by its position in the schema, is neither null nor empty. */
  public boolean hasValues(int component) {
    Column cells = components[component];
    for (int row = 0; row < rowCount; row++) {
      if (!cells.isNull(row) && cells.end(row) > cells.start(row)) {
        return true;
      }
    }
    return false;
  }

  /** The same rows under another id. */
  public Chunk withId(ChunkId other) {
    return new Chunk(other, entity, schema, rowIds, times, components, sortedByRowId);
  }
}
