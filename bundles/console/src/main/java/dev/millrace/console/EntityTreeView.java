package dev.millrace.console;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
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
   * An entity that lies deeper hangs from its ancestor at this depth, so that one path cannot make
   * a million nodes.
   */
  private static final int MAX_DEPTH = 32;

  private static final int MAX_LIMIT = 2000;

  /** One line of the tree. */
  record Node(String entity, long rows, long bytes, int children) {}

  private static final class Sums {
    final List<EntityPath> children = new ArrayList<>(0);
    long rows;
    long bytes;
  }

  private final Map<EntityPath, Sums> sums = new HashMap<>();

  private EntityTreeView() {}

  /**
   * The nodes that match the search, or else those beneath the open ones, each after its parent.
   */
  static List<Node> of(ChunkSource recording, QueryString given) {
    EntityTreeView tree = new EntityTreeView();
    recording.entities().forEach(entity -> tree.add(entity, recording.chunks(entity)));
    long limit = Math.min(given.count("limit", 100), MAX_LIMIT);
    String search = given.optional("search");
    Set<EntityPath> open =
        Objects.requireNonNullElse(given.optional("open"), "/")
            .lines()
            .map(EntityPath::parse)
            .collect(Collectors.toSet());
    Stream<EntityPath> shown =
        search != null
            ? tree.sums.keySet().stream()
                .filter(path -> mentions(path, search.toLowerCase(Locale.ROOT)))
                .sorted()
                .limit(limit)
            : tree.walk(
                EntityPath.ROOT, open, limit, EntityPath.parse(given.optional("entity", "/")));
    return shown.map(tree::node).toList();
  }

  private void add(EntityPath entity, List<ChunkHandle> chunks) {
    long rows = chunks.stream().mapToLong(ChunkHandle::rowCount).sum();
    long bytes = chunks.stream().mapToLong(ChunkHandle::loadedBytes).sum();
    EntityPath newChild = null;
    for (EntityPath path = entity; path != null; path = above(path)) {
      boolean isNew = !sums.containsKey(path);
      Sums node = sums.computeIfAbsent(path, unused -> new Sums());
      node.rows += rows;
      node.bytes += bytes;
      if (newChild != null) {
        node.children.add(newChild);
      }
      newChild = isNew ? path : null;
    }
  }

  private static @Nullable EntityPath above(EntityPath path) {
    List<String> parts = path.toString().length() > 2 * MAX_DEPTH ? path.parts() : List.of();
    return parts.size() > MAX_DEPTH ? EntityPath.of(parts.subList(0, MAX_DEPTH)) : path.parent();
  }

  /** The way to the chosen entity is there even if it lies beyond the limit. */
  private Stream<EntityPath> walk(
      EntityPath path, Set<EntityPath> open, long limit, EntityPath chosen) {
    Sums node = sums.get(path);
    return node == null
        ? Stream.empty()
        : Stream.concat(
            Stream.of(path),
            open.contains(path)
                ? Stream.concat(
                        node.children.stream().sorted().limit(limit),
                        node.children.stream().filter(chosen::isWithin))
                    .distinct()
                    .flatMap(child -> walk(child, open, limit, chosen))
                : Stream.empty());
  }

  private Node node(EntityPath path) {
    Sums node = requireNonNull(sums.get(path));
    return new Node(path.toString(), node.rows, node.bytes, node.children.size());
  }

  /** In its escaped text or in the plain one. */
  private static boolean mentions(EntityPath path, String search) {
    return Stream.of(path.toString(), "/" + String.join("/", path.parts()))
        .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(search));
  }
}
