package dev.millrace.internal.recordings;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.ChunkKey;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkAppender;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.PlainTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Divides an entity's rows by {@link ChunkKey}s. A key begins where a stored chunk does, and ends
 * before the next one of that schema begins. So where one writer logged in order, the keys are
 * exactly the stored chunks, and elsewhere a key's rows are gathered from the few that overlap.
 */
final class KeyedChunks {
  private record Stored(ChunkHandle chunk, RowIdRange ids) {}

  private KeyedChunks() {}

  /**
   * The bounds and size of a chunk that has to be gathered are those of all its sources together.
   */
  static Map<ChunkKey, ChunkHandle> list(StoreId store, EntityPath entity, List<ChunkHandle> all) {
    Map<ChunkKey, ChunkHandle> keyed = new LinkedHashMap<>();
    bySchema(all)
        .forEach(
            (schema, chunks) -> {
              UUID columns = ChunkKey.columnsOf(schema);
              List<Stored> open = new ArrayList<>();
              for (int i = 0; i < chunks.size(); i++) {
                RowId first = chunks.get(i).ids.first();
                open.removeIf(earlier -> earlier.ids.last().compareTo(first) < 0);
                open.add(chunks.get(i));
                RowId last = Collections.max(open.stream().map(one -> one.ids.last()).toList());
                RowId next = i + 1 < chunks.size() ? chunks.get(i + 1).ids.first() : null;
                if (!first.equals(next)) {
                  RowIdRange rows =
                      new RowIdRange(
                          first, next != null && next.compareTo(last) <= 0 ? before(next) : last);
                  ChunkKey key = new ChunkKey(store, entity, columns, rows);
                  keyed.put(key, describe(key, schema, List.copyOf(open)));
                }
              }
            });
    return keyed;
  }

  static @Nullable Chunk load(ChunkKey key, List<ChunkHandle> all) {
    for (Map.Entry<ChunkSchema, List<Stored>> alike : bySchema(all).entrySet()) {
      if (ChunkKey.columnsOf(alike.getKey()).equals(key.columns())) {
        Chunk chunk = gather(key, alike.getKey(), alike.getValue());
        return chunk.rowCount() == 0 ? null : chunk;
      }
    }
    return null;
  }

  /**
   * Each list is in order of first row id. A chunk from one of Rerun's footers is loaded to learn
   * that.
   */
  private static Map<ChunkSchema, List<Stored>> bySchema(List<ChunkHandle> all) {
    Map<ChunkSchema, List<Stored>> bySchema = new LinkedHashMap<>();
    for (ChunkHandle listed : all) {
      Chunk loaded = listed.rowIds() == null ? listed.load() : null;
      if (loaded == null || loaded.rowCount() > 0) {
        ChunkHandle chunk = loaded == null ? listed : DerivedChunk.like(loaded, listed::load);
        bySchema
            .computeIfAbsent(chunk.schema(), unused -> new ArrayList<>())
            .add(new Stored(chunk, requireNonNull(chunk.rowIds())));
      }
    }
    bySchema.values().forEach(chunks -> chunks.sort(Comparator.comparing(one -> one.ids.first())));
    return bySchema;
  }

  private static RowId before(RowId id) {
    return new RowId(id.counter() == 0 ? id.nanos() - 1 : id.nanos(), id.counter() - 1);
  }

  private static ChunkHandle describe(ChunkKey key, ChunkSchema schema, List<Stored> sources) {
    return new DerivedChunk(
        schema,
        sources.stream().mapToInt(one -> one.chunk.rowCount()).sum(),
        sources.stream().mapToLong(one -> one.chunk.bytes()).sum(),
        key.rows(),
        schema.timelines().stream()
            .map(
                timeline ->
                    sources.stream()
                        .map(one -> requireNonNull(one.chunk.range(timeline.name())))
                        .reduce(TimeRange::span)
                        .orElseThrow())
            .toList(),
        () -> gather(key, schema, sources));
  }

  private static Chunk gather(ChunkKey key, ChunkSchema schema, List<Stored> sources) {
    Chunk joined = join(key, schema, sources, UnaryOperator.identity());
    // Dictionaries that cannot be merged are replaced by the values that their keys stand for.
    return joined != null
        ? joined
        : requireNonNull(join(key, plain(schema), sources, KeyedChunks::plain));
  }

  /** Returns null if the sources' columns cannot be appended to one another. */
  private static @Nullable Chunk join(
      ChunkKey key, ChunkSchema schema, List<Stored> sources, UnaryOperator<Chunk> convert) {
    ChunkAppender rows = new ChunkAppender(key.entity(), schema);
    for (Stored source : sources) {
      if (source.ids.overlaps(key.rows())) {
        Chunk chunk = source.chunk.load();
        if (sources.size() == 1 && source.ids.equals(key.rows()) && chunk.rowCount() > 0) {
          return chunk.withId(key.id());
        }
        int[] within =
            IntStream.range(0, chunk.rowCount())
                .filter(row -> key.rows().contains(chunk.rowId(row)))
                .toArray();
        if (within.length > 0) {
          Chunk converted = convert.apply(chunk);
          if (!rows.accepts(converted)) {
            return null;
          }
          rows.append(converted, within[0], within[within.length - 1] + 1);
        }
      }
    }
    return Chunks.sortedByRowId(rows.build()).withId(key.id());
  }

  private static ChunkSchema plain(ChunkSchema schema) {
    return new ChunkSchema(
        schema.timelines(),
        schema.components().stream()
            .map(
                component ->
                    new ComponentSpec(component.descriptor(), PlainTypes.of(component.type())))
            .toList());
  }

  /** Copies a chunk with its components in their {@link PlainTypes plain types}. */
  private static Chunk plain(Chunk chunk) {
    ChunkSchema schema = plain(chunk.schema());
    List<Column> columns = new ArrayList<>(List.of(chunk.rowIds()));
    for (int i = 0; i < schema.timelineCount(); i++) {
      columns.add(chunk.times(i).values());
    }
    for (int i = 0; i < schema.componentCount(); i++) {
      ColumnBuilder cells = new ColumnBuilder(schema.components().get(i).type());
      PlainTypes.append(cells, chunk.cells(i), 0, chunk.rowCount());
      columns.add(cells.view());
    }
    return Chunk.of(chunk.id(), chunk.entity(), schema, columns.toArray(new Column[0]));
  }
}
