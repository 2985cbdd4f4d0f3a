package dev.millrace.console;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.EntityPath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A recording's entities and their ancestors, with the rows and bytes beneath each. It loads no
 * chunk.
 */
final class EntityTreeView {
  /**
   * A deeper entity is shown as a direct child of its ancestor at this depth, so that one very long
   * path cannot create a million nodes.
   */
  private static final int MAX_DEPTH = 32;

  private static final int MAX_LIMIT = 2000;

  /** One line of the tree. */
  record Node(String entity, long rows, long bytes, int children) {}

  private static final class Sums {
    final @Nullable Sums parent;
    final List<EntityPath> children = new ArrayList<>(0);
    long rows;
    long bytes;

    Sums(@Nullable Sums parent) {
      this.parent = parent;
    }
  }

  private final Map<EntityPath, Sums> sums = new HashMap<>();

  /**
   * Returns the nodes that match the search. Without a search, it returns the children of the
   * unfolded nodes, each after its parent.
   */
  List<Node> shown(QueryString given) {
    long limit = Math.min(given.count("limit", 100), MAX_LIMIT);
    String search = given.optional("search");
    Set<EntityPath> open =
        Objects.requireNonNullElse(given.optional("open"), "/")
            .lines()
            .map(EntityPath::parse)
            .collect(Collectors.toSet());
    Stream<EntityPath> shown =
        search != null
            ? matching(search.toLowerCase(Locale.ROOT), limit)
            : walk(EntityPath.ROOT, open, limit, EntityPath.parse(given.optional("entity", "/")));
    return shown.map(this::node).toList();
  }

  private Stream<EntityPath> matching(String search, long limit) {
    return first(sums.keySet().stream().filter(path -> mentions(path, search)), limit);
  }

  private static Stream<EntityPath> first(Stream<EntityPath> paths, long limit) {
    FirstPaths first = new FirstPaths(limit);
    paths.forEach(first::add);
    return first.toList().stream();
  }

  void add(EntityPath entity, List<ChunkHandle> chunks) {
    long rows = 0;
    long bytes = 0;
    for (ChunkHandle chunk : chunks) {
      rows += chunk.rowCount();
      bytes += chunk.loadedBytes();
    }
    for (Sums node = sumsOf(entity); node != null; node = node.parent) {
      node.rows += rows;
      node.bytes += bytes;
    }
  }

  /** Adds the node and its ancestors to the tree if they are new. */
  private Sums sumsOf(EntityPath path) {
    Sums node = sums.get(path);
    if (node == null) {
      EntityPath above = above(path);
      node = new Sums(above == null ? null : sumsOf(above));
      sums.put(path, node);
      if (node.parent != null) {
        node.parent.children.add(path);
      }
    }
    return node;
  }

  private static @Nullable EntityPath above(EntityPath path) {
    List<String> parts = path.toString().length() > 2 * MAX_DEPTH ? path.parts() : List.of();
    return parts.size() > MAX_DEPTH ? EntityPath.of(parts.subList(0, MAX_DEPTH)) : path.parent();
  }

  /**
   * Lists a node and its unfolded descendants. The child that leads to the chosen entity is
   * included even if it is beyond the limit.
   */
  private Stream<EntityPath> walk(
      EntityPath path, Set<EntityPath> open, long limit, EntityPath chosen) {
    Sums node = sums.get(path);
    return node == null
        ? Stream.empty()
        : Stream.concat(
            Stream.of(path),
            open.contains(path)
                ? Stream.concat(
                        first(node.children.stream(), limit),
                        node.children.stream().filter(chosen::isWithin))
                    .distinct()
                    .flatMap(child -> walk(child, open, limit, chosen))
                : Stream.empty());
  }

  private Node node(EntityPath path) {
    Sums node = requireNonNull(sums.get(path));
    return new Node(path.toString(), node.rows, node.bytes, node.children.size());
  }

  /** Whether the path contains the search text, with or without its escapes. */
  private static boolean mentions(EntityPath path, String search) {
    return Stream.of(path.toString(), path.readable())
        .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(search));
  }
}
