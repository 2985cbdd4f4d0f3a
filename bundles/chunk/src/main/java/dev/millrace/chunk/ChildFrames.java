package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Divides a chunk's cells by the coordinate frame that they describe.
 *
 * <p>A transform or pinhole that names a {@code child_frame} describes that frame, and not its
 * entity. So one entity may hold the transforms of a whole robot, and transforms of different
 * frames never replace each other, even if they are static. Any other component in the same row
 * belongs to the entity as usual.
 */
public final class ChildFrames {
  /**
   * The components that Rerun's viewer reads together from one row. The first of each list names
   * the frame.
   */
  private static final List<List<String>> TRANSFORMS =
      List.of(
          List.of(
              "Transform3D:child_frame",
              "Transform3D:parent_frame",
              "Transform3D:relation",
              "Transform3D:translation",
              "Transform3D:rotation_axis_angle",
              "Transform3D:quaternion",
              "Transform3D:scale",
              "Transform3D:mat3x3"),
          List.of(
              "Pinhole:child_frame",
              "Pinhole:parent_frame",
              "Pinhole:image_from_camera",
              "Pinhole:resolution"));

  /**
   * Cells of a chunk that belong to one owner, which is a frame or the entity. The caller must not
   * change the sets.
   *
   * @param frame a key for the frame and the kind of transform; null if the entity owns the cells
   */
  public record Part(@Nullable String frame, BitSet rows, BitSet columns) {}

  private ChildFrames() {}

  /** The position of a component that names frames, or a negative number if there is none. */
  public static int column(ChunkSchema schema) {
    int column = -1;
    for (int i = 0; i < TRANSFORMS.size() && column < 0; i++) {
      column = frameColumn(schema, TRANSFORMS.get(i));
    }
    return column;
  }

  private static int frameColumn(ChunkSchema schema, List<String> transform) {
    int column = schema.componentIndex(transform.get(0));
    return column >= 0 && schema.components().get(column).type().element().kind().isText()
        ? column
        : -1;
  }

  private static BitSet ownColumns(ChunkSchema schema, List<String> transform) {
    BitSet columns = new BitSet();
    transform.stream().mapToInt(schema::componentIndex).filter(i -> i >= 0).forEach(columns::set);
    return columns;
  }

  /**
   * Groups the given rows by the frame that they name in the component at {@link #column}. Rows
   * that name no frame are under the key null.
   */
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

  /** Divides the cells of some rows among their owners. Each cell is in exactly one part. */
  public static List<Part> parts(Chunk chunk, BitSet rows) {
    BitSet all = new BitSet();
    all.set(0, chunk.schema().componentCount());
    List<Part> ofEntity = List.of(new Part(null, rows, all));
    List<Part> parts = new ArrayList<>();
    for (List<String> transform : TRANSFORMS) {
      if (frameColumn(chunk.schema(), transform) >= 0) {
        BitSet own = ownColumns(chunk.schema(), transform);
        BitSet named = new BitSet();
        split(chunk.select(own), rows)
            .forEach(
                (frame, itsRows) -> {
                  if (frame != null) {
                    parts.add(new Part(transform.get(0) + "=" + frame, itsRows, own));
                    named.or(itsRows);
                  }
                });
        ofEntity = ofEntity.stream().flatMap(part -> without(part, named, own)).toList();
      }
    }
    parts.addAll(ofEntity);
    return parts;
  }

  /** The cells of a part that are not in both these rows and these columns. */
  private static Stream<Part> without(Part part, BitSet rows, BitSet columns) {
    BitSet otherRows = minus(part.rows, rows);
    return Stream.of(
            new Part(null, otherRows, part.columns),
            new Part(null, minus(part.rows, otherRows), minus(part.columns, columns)))
        .filter(rest -> !rest.rows.isEmpty() && !rest.columns.isEmpty());
  }

  private static BitSet minus(BitSet set, BitSet removed) {
    BitSet rest = (BitSet) set.clone();
    rest.andNot(removed);
    return rest;
  }

  /**
   * Joins an entity's chunks of static transforms into one, if any of them names frames. A viewer
   * keeps only the newest static chunk of each component, so it would otherwise lose frames. Other
   * chunks are returned unchanged, and so are all chunks if the transforms' types differ.
   */
  public static List<Chunk> joinStatic(List<Chunk> chunks) {
    if (chunks.stream().noneMatch(chunk -> chunk.isStatic() && column(chunk.schema()) >= 0)) {
      return chunks;
    }
    List<Chunk> transforms = new ArrayList<>();
    List<Chunk> result = new ArrayList<>();
    for (Chunk chunk : chunks) {
      boolean hasTransform =
          TRANSFORMS.stream().anyMatch(names -> !ownColumns(chunk.schema(), names).isEmpty());
      (chunk.isStatic() && hasTransform ? transforms : result).add(chunk);
    }
    try {
      result.add(transforms.size() == 1 ? transforms.get(0) : join(transforms));
      return result;
    } catch (MalformedDataException typesDiffer) {
      return chunks;
    }
  }

  /** Joins chunks, and merges the parts of a row that was divided among them into one row again. */
  private static Chunk join(List<Chunk> chunks) {
    List<Row> rows = new ArrayList<>();
    chunks.forEach(
        chunk -> IntStream.range(0, chunk.rowCount()).mapToObj(chunk::row).forEach(rows::add));
    rows.sort(Comparator.comparing(Row::id));
    ChunkBuilder joined = Chunk.builder(chunks.get(0).entity());
    Row open = rows.get(0);
    for (Row row : rows.subList(1, rows.size())) {
      if (row.id().equals(open.id())
          && Collections.disjoint(row.cells().keySet(), open.cells().keySet())) {
        Map<ComponentDescriptor, Cell> cells = new HashMap<>(open.cells());
        cells.putAll(row.cells());
        open = new Row(open.id(), Map.of(), cells);
      } else {
        joined.add(open);
        open = row;
      }
    }
    return joined.add(open).build();
  }
}
