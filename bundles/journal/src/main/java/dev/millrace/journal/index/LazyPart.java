package dev.millrace.journal.index;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.internal.read.Totals;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One store's share of a segment, which reads nothing until it is asked. It answers from the
 * segment's index, and from the segment itself once the index turns out unusable.
 */
public final class LazyPart implements ChunkSource, Totals.Known {
  private final StoreId id;
  private final boolean damaged;
  private final Supplier<ChunkSource> indexed;
  private final Supplier<ChunkSource> unindexed;
  private volatile @Nullable ChunkSource source;

  /**
   * The totals of a segment that is known to be damaged come from the segment, so that they leave
   * out the lost rows.
   */
  public LazyPart(
      StoreId id, Supplier<ChunkSource> indexed, Supplier<ChunkSource> unindexed, boolean damaged) {
    this.damaged = damaged;
    this.id = id;
    this.indexed = indexed;
    this.unindexed = unindexed;
  }

  private <T> T ask(Function<ChunkSource, T> question) {
    ChunkSource known = source;
    try {
      if (known == null) {
        known = indexed.get();
        source = known;
      }
      return question.apply(known);
    } catch (BadIndexException e) {
      known = unindexed.get();
      source = known;
      return question.apply(known);
    }
  }

  @Override
  public StoreId id() {
    return id;
  }

  @Override
  public Message.@Nullable SetStoreInfo info() {
    return ask(part -> Optional.ofNullable(part.info())).orElse(null);
  }

  @Override
  public Message.@Nullable ActivateBlueprint activation() {
    return ask(part -> Optional.ofNullable(part.activation())).orElse(null);
  }

  @Override
  public SortedMap<Timeline, TimeRange> ranges() {
    return ask(ChunkSource::ranges);
  }

  @Override
  public List<EntityPath> entities() {
    return ask(ChunkSource::entities);
  }

  @Override
  public List<ChunkHandle> chunks(EntityPath entity) {
    return ask(part -> part.chunks(entity));
  }

  @Override
  public Totals totals() {
    return damaged ? Totals.of(unindexed.get()) : ask(Totals::of);
  }

  @Override
  public Horizon horizon() {
    return ask(ChunkSource::horizon);
  }
}
