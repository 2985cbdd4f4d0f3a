package dev.millrace.subscriber.tree;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One store's entities and their ancestors, with their sizes. A node exists as long as its subtree
 * has rows.
 */
final class Tree {
  /**
   * An entity that lies deeper hangs from its ancestor at this depth, so that one path cannot make
   * a million nodes.
   */
  private static final int MAX_DEPTH = 32;

  private static final int ROW_ID_BITS = 128;

  static final class Node {
    final EntityPath path;
    final @Nullable Node parent;
    SortedMap<EntityPath, Node> children = Collections.emptySortedMap();
    long ownRows;
    long rows;

    // Counted in bits. Cells may be deleted in other chunks than they arrived in, and whole bytes
    // would then round differently.
    long ownBits;
    long bits;

    /** A static row is replaced cell by cell, and counts while it has any. */
    @Nullable Map<RowId, Integer> staticCells;

    Node(EntityPath path, @Nullable Node parent) {
      this.path = path;
      this.parent = parent;
    }
  }

  private final Map<EntityPath, Node> nodes = new HashMap<>();

  int size() {
    return nodes.size();
  }

  /** Adds a chunk, or with a sign of -1 takes it away. */
  void count(Chunk chunk, int sign) {
    Node own = node(chunk.entity());
    long chunkRows = (long) sign * chunk.rowCount();
    long rows = chunk.isStatic() ? staticRows(own, chunk, sign) : chunkRows;
    long bits = sign * chunk.bits() + ROW_ID_BITS * (rows - chunkRows);
    own.ownRows += rows;
    own.ownBits += bits;
    for (Node node = own; node != null; node = node.parent) {
      node.rows += rows;
      node.bits += bits;
      if (node.rows == 0) {
        nodes.remove(node.path);
        if (node.parent != null) {
          node.parent.children.remove(node.path);
        }
      }
    }
  }

  private Node node(EntityPath path) {
    Node node = nodes.get(path);
    if (node == null) {
      List<String> parts = path.toString().length() > 2 * MAX_DEPTH ? path.parts() : List.of();
      EntityPath above =
          parts.size() > MAX_DEPTH ? EntityPath.of(parts.subList(0, MAX_DEPTH)) : path.parent();
      Node parent = above == null ? null : node(above);
      node = new Node(path, parent);
      nodes.put(path, node);
      if (parent != null) {
        parent.children = parent.children.isEmpty() ? new TreeMap<>() : parent.children;
        parent.children.put(path, node);
      }
    }
    return node;
  }

  /** Counts a static chunk's cells, and returns the change in the number of static rows. */
  private static long staticRows(Node node, Chunk chunk, int sign) {
    Map<RowId, Integer> cells = node.staticCells != null ? node.staticCells : new HashMap<>(2);
    node.staticCells = cells;
    long before = cells.size();
    for (int row = 0; row < chunk.rowCount(); row++) {
      cells.merge(
          chunk.rowId(row),
          sign * chunk.row(row).cells().size(),
          (a, b) -> a + b == 0 ? null : a + b);
    }
    return cells.size() - before;
  }

  /**
   * The root and what is beneath it, in order, with as many of each node's children as are asked
   * for.
   */
  Stream<Node> walk(ToIntFunction<EntityPath> childCount) {
    Stream.Builder<Node> found = Stream.builder();
    walk(requireNonNull(nodes.get(EntityPath.ROOT)), childCount, found);
    return found.build();
  }

  private static void walk(Node node, ToIntFunction<EntityPath> childCount, Consumer<Node> found) {
    found.accept(node);
    Iterator<Node> children = node.children.values().iterator();
    for (int left = childCount.applyAsInt(node.path); left > 0 && children.hasNext(); left--) {
      walk(children.next(), childCount, found);
    }
  }
}
