package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that name a {@code child_frame} describe that frame and not their entity. So one entity may
 * hold a whole robot's transforms, of which none replaces another, even if they are static.
 */
public final class ChildFrames {
  private static final String SUFFIX = ":child_frame";

  private ChildFrames() {}

  /** The position of the component that names frames, or a negative number. */
  public static int column(ChunkSchema schema) {
    for (int i = 0; i < schema.componentCount(); i++) {
      ComponentSpec component = schema.components().get(i);
      if (component.name().endsWith(SUFFIX) && component.type().element().kind().isText()) {
        return i;
      }
    }
    return -1;
  }

  /** Some rows by their frame, with null for those that name none. */
  public static Map<@Nullable String, BitSet> split(Chunk chunk, BitSet rows) {
    int column = column(chunk.schema());
    Map<@Nullable String, BitSet> byFrame = new LinkedHashMap<>();
    if (column < 0) {
      byFrame.put(null, rows);
      return byFrame;
    }
    Column cells = chunk.cells(column);
    for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
      boolean named = !cells.isNull(row) && cells.end(row) > cells.start(row);
      byFrame
          .computeIfAbsent(
              named ? cells.child(0).getString(cells.start(row)) : null, unused -> new BitSet())
          .set(row);
    }
    return byFrame;
  }

  /**
   * Makes one chunk of those of an entity's that are static and name frames, since a viewer keeps
   * only the newest static chunk.
   */
  public static List<Chunk> joinStatic(List<Chunk> chunks) {
    Map<Boolean, List<Chunk>> framed =
        chunks.stream()
            .collect(
                Collectors.partitioningBy(
                    chunk -> chunk.isStatic() && column(chunk.schema()) >= 0));
    List<Chunk> parts = framed.getOrDefault(true, List.of());
    if (parts.size() < 2) {
      return chunks;
    }
    ChunkBuilder joined = Chunk.builder(parts.get(0).entity());
    parts.forEach(
        part -> IntStream.range(0, part.rowCount()).mapToObj(part::row).forEach(joined::add));
    try {
      return Stream.concat(
              framed.getOrDefault(false, List.of()).stream(),
              Stream.of(Chunks.sortedByRowId(joined.build())))
          .toList();
    } catch (MalformedDataException typesDiffer) {
      return chunks;
    }
  }
}
