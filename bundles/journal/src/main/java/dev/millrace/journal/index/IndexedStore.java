package dev.millrace.journal.index;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreSource;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.internal.read.Totals;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One store's share of a segment. Its entities stay as the bytes of its head, so it takes little
 * memory.
 */
final class IndexedStore implements ChunkSource, Totals.Known {
  private final StoreId id;
  private final Message.@Nullable SetStoreInfo info;
  private final Message.@Nullable ActivateBlueprint activation;
  private final long temporalRows;
  private final long bytes;
  private final SortedMap<Timeline, TimeRange> ranges = new TreeMap<>();

  /** It stands at the first entity. */
  private final IndexBlock head;

  private final BiFunction<EntityPath, IndexBlock.Place, List<ChunkHandle>> chunks;

  IndexedStore(
      StoreId id,
      IndexBlock head,
      BiFunction<EntityPath, IndexBlock.Place, List<ChunkHandle>> chunks) {
    this.id = id;
    this.head = head;
    this.chunks = chunks;
    info =
        head.flag()
            ? new Message.SetStoreInfo(
                id,
                head.rowId(),
                new StoreSource((int) head.varint(), head.bytes())
                    .withVersionBits((int) head.varint()))
            : null;
    activation = head.flag() ? new Message.ActivateBlueprint(id, head.flag(), head.flag()) : null;
    temporalRows = head.varint();
    bytes = head.varint();
    for (long left = head.varint(); left > 0; left--) {
      ranges.put(head.timeline(), new TimeRange(head.fixed(), head.fixed()));
    }
  }

  @Override
  public StoreId id() {
    return id;
  }

  @Override
  public Message.@Nullable SetStoreInfo info() {
    return info;
  }

  @Override
  public Message.@Nullable ActivateBlueprint activation() {
    return activation;
  }

  @Override
  public SortedMap<Timeline, TimeRange> ranges() {
    return Collections.unmodifiableSortedMap(ranges);
  }

  @Override
  public List<EntityPath> entities() {
    return entities(false);
  }

  private List<EntityPath> entities(boolean onlyWithStatic) {
    List<EntityPath> entities = new ArrayList<>();
    IndexBlock entry = head.at(head.position());
    for (int left = head.entryCount(); left > 0; left--) {
      String path = entry.text();
      entry.place();
      if (entry.flag() || !onlyWithStatic) {
        entities.add(EntityPath.parse(path));
      }
    }
    return entities;
  }

  @Override
  public List<ChunkHandle> chunks(EntityPath entity) {
    IndexBlock entry = head.find(entity.toString());
    return entry == null ? List.of() : chunks.apply(entity, entry.place());
  }

  @Override
  public Totals totals() {
    return new Totals(temporalRows, bytes, entities(true));
  }
}
