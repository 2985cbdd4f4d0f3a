package dev.millrace.subscriber.tree;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.EntityPath;
import dev.millrace.subscriber.series.ReadOptions;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;

/** Counts rows and Arrow bytes per entity and per subtree. */
@Component
@SubscriberProperties(name = "entity-tree")
public final class EntityTree implements StoreSubscriber {
  private static final List<String> KEYS =
      List.of("recording", "contents", "search", "open", "limit");

  /** The estimated heap of a node and its entries in two maps. */
  private static final int NODE_BYTES = 170;

  private final Map<StoreId, Tree> stores = new HashMap<>();
  private long nodes;

  @Override
  public void onEvents(List<StoreEvent> events) {
    for (StoreEvent event : events) {
      Tree tree = stores.computeIfAbsent(event.store(), unused -> new Tree());
      nodes -= tree.size();
      tree.count(event.chunk(), event.isAddition() ? 1 : -1);
      nodes += tree.size();
      if (tree.size() == 0) {
        stores.remove(event.store());
      }
    }
  }

  @Override
  public void reset() {
    stores.clear();
    nodes = 0;
  }

  @Override
  public long heapBytes() {
    return nodes * NODE_BYTES;
  }

  @Override
  public StateTable table(Map<String, String> given) {
    ReadOptions options = new ReadOptions(given, KEYS);
    Predicate<EntityPath> contents = options.entities();
    String search = given.getOrDefault("search", "").toLowerCase(Locale.ROOT);
    int limit = options.number("limit", Integer.MAX_VALUE, 1, Integer.MAX_VALUE);
    Set<EntityPath> open =
        given.containsKey("open")
            ? given.get("open").lines().map(EntityPath::parse).collect(Collectors.toSet())
            : null;
    StateTable.Builder table =
        StateTable.builder()
            .text("recording", "entity")
            .integers("rows", "bytes", "own_rows", "own_bytes", "children");
    for (StoreId store :
        stores.keySet().stream()
            .filter(options::wants)
            .sorted(Comparator.comparing(StoreId::toString))
            .toList()) {
      requireNonNull(stores.get(store))
          .walk(path -> open == null ? Integer.MAX_VALUE : open.contains(path) ? limit : 0)
          .filter(
              node -> contents.test(node.path) && (search.isEmpty() || mentions(node.path, search)))
          .limit(open == null ? limit : Long.MAX_VALUE)
          .forEach(
              node ->
                  table.row(
                      store.toString(),
                      node.path.toString(),
                      node.rows,
                      (node.bits + 7) / 8,
                      node.ownRows,
                      (node.ownBits + 7) / 8,
                      node.children.size()));
    }
    return table.build();
  }

  /** Whether the path contains the search text, ignoring case, with or without its escapes. */
  private static boolean mentions(EntityPath path, String search) {
    String text = path.toString().toLowerCase(Locale.ROOT);
    return text.contains(search)
        || (text.indexOf('\\') >= 0
            && ("/" + String.join("/", path.parts())).toLowerCase(Locale.ROOT).contains(search));
  }
}
