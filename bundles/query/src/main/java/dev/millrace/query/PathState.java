package dev.millrace.query;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.PlainTypes;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An entity that matters to a dataframe query: for its columns, or for its Clears. */
final class PathState {
  final EntityPath entity;
  final Map<String, Series> series = new LinkedHashMap<>();

  /** This path and its ancestors, as far as they have Clears. */
  final List<PathState> clearedBy = new ArrayList<>();

  /** The paths beneath this one that its recursive Clears reach. */
  final List<PathState> descendants = new ArrayList<>();

  final boolean hasClears;
  final @Nullable CellRef staticClear;
  final Latest latestClear;

  private final Map<ChunkSchema, @Nullable Series[]> seriesByColumn = new HashMap<>();
  private final Map<ChunkSchema, Boolean> plain = new HashMap<>(2);
  private @Nullable ChunkSchema lastSchema;
  private @Nullable Series[] lastTargets = {};

  PathState(ChunkSource source, EntityPath entity) {
    this.entity = entity;
    this.hasClears =
        source.chunks(entity).stream()
            .anyMatch(chunk -> chunk.schema().componentIndex(Clears.COMPONENT) >= 0);
    this.staticClear = source.staticCell(entity, Clears.COMPONENT);
    this.latestClear = new Latest(source, entity, Clears.COMPONENT);
  }

  /** For each component of a schema, the series that its temporal cells feed, if any. */
  @SuppressWarnings("ReferenceEquality") // a shortcut
  @Nullable Series[] targets(ChunkSchema schema) {
    if (schema == lastSchema) {
      return lastTargets;
    }
    @Nullable Series[] targets = seriesByColumn.get(schema);
    if (targets == null) {
      targets = new Series[schema.componentCount()];
      for (int i = 0; i < targets.length; i++) {
        Series found = series.get(schema.components().get(i).name());
        targets[i] = found == null || found.isStatic ? null : found;
      }
      seriesByColumn.put(schema, targets);
    }
    lastSchema = schema;
    lastTargets = targets;
    return targets;
  }

  /** The position of the temporal Clears that count, or a negative number. */
  int clearColumn(ChunkSchema schema) {
    return hasClears && staticClear == null ? schema.componentIndex(Clears.COMPONENT) : -1;
  }

  /**
   * Whether each row of a chunk makes a row of the result, with cells in the same columns and no
   * Clear.
   */
  boolean isDense(Chunk chunk) {
    @Nullable Series[] targets = targets(chunk.schema());
    boolean shown = false;
    for (int column = 0; column < targets.length; column++) {
      Series series = targets[column];
      if (series != null && chunk.cells(column).nullCount() > 0) {
        return false;
      }
      shown |= series != null && series.shown;
    }
    return shown
        && clearColumn(chunk.schema()) < 0
        && plain.computeIfAbsent(chunk.schema(), PathState::isPlain);
  }

  /** The size of other cells is known only once they are unpacked, so they go one by one. */
  private static boolean isPlain(ChunkSchema schema) {
    try {
      return schema.components().stream()
          .allMatch(component -> PlainTypes.isPlain(component.type()));
    } catch (MalformedDataException cannotBeCarried) {
      return false;
    }
  }

  boolean needs(ChunkSchema schema) {
    return clearColumn(schema) >= 0 || Arrays.stream(targets(schema)).anyMatch(Objects::nonNull);
  }

  /** Whether the Clears that the scan has passed hide a cell of this entity. */
  boolean hides(CellRef cell, Latest.Window window) {
    for (int i = 0; i < clearedBy.size(); i++) {
      PathState path = clearedBy.get(i);
      CellRef clear = path.staticClear != null ? path.staticClear : path.latestClear.get(window);
      if (Clears.hides(clear, path.equals(this), cell, window.timeline)) {
        return true;
      }
    }
    return false;
  }
}
