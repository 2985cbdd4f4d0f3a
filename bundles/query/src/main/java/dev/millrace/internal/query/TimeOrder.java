package dev.millrace.internal.query;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkAppender;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Measures and reduces how much a recording's chunks overlap in time. A query of a file holds every
 * chunk that spans its current time, so much overlap needs much memory.
 */
public final class TimeOrder {
  private static final int MAX_ROWS = 2048;
  private static final long MAX_BYTES = 128 << 10;

  /** About the heap that a reader needs for each chunk of a file, loaded or not. */
  private static final long LISTING_BYTES = 256;

  private TimeOrder() {}

  /**
   * Copies a store, with each entity's rows on a timeline regrouped into small chunks that follow
   * one another in time.
   */
  public static void copy(StoreView store, String timeline, Consumer<Message> output) {
    Optional.ofNullable(store.info()).ifPresent(output);
    Consumer<Chunk> chunks = chunk -> output.accept(new Message.AddChunk(store.id(), chunk));
    // A reader holds one chunk of every entity, and a listing of all. This size makes the sum
    // least.
    double perEntity = (double) store.bytes() / Math.max(1, store.entities().size());
    long maxBytes = Math.min(MAX_BYTES, (long) Math.sqrt(LISTING_BYTES * perEntity));
    for (EntityPath entity : store.entities()) {
      store.chunks(entity).stream()
          .filter(chunk -> chunk.range(timeline) == null)
          .map(ChunkHandle::load)
          .forEach(chunks);
      Map<ChunkSchema, RowMerge<EntityPath>> bySchema = new LinkedHashMap<>();
      store
          .runs(entity, timeline, TimeRange.ALL)
          .forEach(
              run ->
                  bySchema
                      .computeIfAbsent(run.schema(), unused -> new RowMerge<>())
                      .add(run, entity));
      bySchema.forEach((schema, rows) -> regroup(rows, entity, schema, maxBytes, chunks));
    }
    Optional.ofNullable(store.activation()).ifPresent(output);
  }

  private static void regroup(
      RowMerge<EntityPath> rows,
      EntityPath entity,
      ChunkSchema schema,
      long maxBytes,
      Consumer<Chunk> output) {
    RowMerge.Cursor<EntityPath> cursor = rows.first();
    while (cursor != null) {
      ChunkAppender group = new ChunkAppender(entity, schema);
      for (;
          cursor != null
              && group.rowCount() < MAX_ROWS
              && (group.rowCount() == 0 || group.bytes() < maxBytes)
              && group.accepts(cursor.run.chunk());
          cursor = rows.next()) {
        group.append(cursor.run.chunk(), cursor.run.row(), cursor.run.row() + 1);
      }
      output.accept(Chunks.sortedByRowId(group.view()));
    }
  }

  /**
   * The greatest share of a store's rows that lie in chunks which span one time. It loads nothing.
   */
  public static double greatestOverlap(
      ChunkSource store, Predicate<EntityPath> entities, String timeline) {
    record Edge(long time, long rows) {}
    List<Edge> edges = new ArrayList<>();
    long all = 1;
    for (EntityPath entity : store.entities()) {
      boolean wanted = entities.test(entity);
      for (ChunkHandle chunk : store.chunks(entity)) {
        all += chunk.rowCount();
        TimeRange range = wanted ? chunk.range(timeline) : null;
        if (range != null) {
          edges.add(new Edge(range.min(), chunk.rowCount()));
          edges.add(new Edge(range.max(), -chunk.rowCount()));
        }
      }
    }
    edges.sort(Comparator.comparingLong(Edge::time).thenComparingLong(edge -> -edge.rows));
    long held = 0;
    long most = 0;
    for (Edge edge : edges) {
      held += edge.rows;
      most = Math.max(most, held);
    }
    return (double) most / (double) all;
  }
}
