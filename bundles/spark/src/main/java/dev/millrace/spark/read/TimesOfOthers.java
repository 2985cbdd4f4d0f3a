package dev.millrace.spark.read;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkRun;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.RowRun;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkAppender;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view of a recording for a query that wants the cells of only some entities. The other entities
 * still add rows at their times, because choosing columns must not change which rows there are. A
 * chunk of such an entity is skipped if the wanted chunks already have a row at every time that it
 * spans, as they do when everything is logged in every frame.
 */
final class TimesOfOthers extends Narrowed {
  private final Set<EntityPath> read;
  private final IdentityHashMap<ChunkHandle, Cover> covers = new IdentityHashMap<>();
  private @Nullable NavigableMap<Long, Cover> byFirstTime;

  TimesOfOthers(ChunkSource source, Set<EntityPath> all, Set<EntityPath> read) {
    super(source, all);
    this.read =
        !read.isEmpty()
            ? read
            : all.stream()
                .max(
                    Comparator.comparingLong(
                        entity ->
                            source.chunks(entity).stream().mapToLong(ChunkHandle::rowCount).sum()))
                .map(Set::of)
                .orElse(read);
  }

  /** Static data makes no rows, and matters here only where it hides or clears temporal data. */
  @Override
  public List<ChunkHandle> chunks(EntityPath entity) {
    List<ChunkHandle> all = super.chunks(entity);
    if (read.contains(entity) || all.stream().noneMatch(chunk -> chunk.schema().isStatic())) {
      return all;
    }
    Set<String> temporal =
        all.stream()
            .map(ChunkHandle::schema)
            .filter(schema -> !schema.isStatic())
            .distinct()
            .flatMap(schema -> schema.components().stream())
            .map(ComponentSpec::name)
            .collect(Collectors.toSet());
    boolean cleared =
        Stream.iterate(entity, Objects::nonNull, EntityPath::parent)
            .flatMap(path -> super.chunks(path).stream())
            .anyMatch(chunk -> chunk.schema().hasClear());
    return cleared
        ? all
        : all.stream()
            .filter(
                chunk ->
                    !chunk.schema().isStatic()
                        || chunk.schema().components().stream()
                            .anyMatch(component -> temporal.contains(component.name())))
            .toList();
  }

  @Override
  public List<RowRun> runs(EntityPath entity, String timeline, TimeRange range) {
    NavigableMap<Long, Cover> known =
        byFirstTime != null ? byFirstTime : findCovers(timeline, range);
    byFirstTime = known;
    List<RowRun> runs = new ArrayList<>();
    for (ChunkHandle chunk : super.chunks(entity)) {
      TimeRange span = chunk.range(timeline);
      if (span != null && span.overlaps(range)) {
        Cover cover = covers.get(chunk);
        boolean needed = read.contains(entity) || chunk.schema().hasClear();
        runs.add(
            new ChunkRun(
                new Deferred(
                    chunk,
                    () ->
                        cover != null
                            ? cover.take()
                            : !needed && isCovered(Filters.common(span, range), known)
                                ? new ChunkAppender(entity, chunk.schema()).build()
                                : chunk.load()),
                timeline,
                range));
      }
    }
    return runs;
  }

  private NavigableMap<Long, Cover> findCovers(String timeline, TimeRange range) {
    NavigableMap<Long, Cover> found = new TreeMap<>();
    for (EntityPath entity : read) {
      for (ChunkHandle chunk : super.chunks(entity)) {
        TimeRange span = chunk.range(timeline);
        if (span != null
            && span.overlaps(range)
            && Long.compareUnsigned(span.max() - span.min(), chunk.rowCount()) < 0) {
          Cover cover = new Cover(chunk, timeline, span);
          covers.put(chunk, cover);
          found.merge(span.min(), cover, (a, b) -> a.span.max() >= b.span.max() ? a : b);
        }
      }
    }
    return found;
  }

  private static boolean isCovered(TimeRange span, NavigableMap<Long, Cover> known) {
    for (long time = span.min(); ; ) {
      Map.Entry<Long, Cover> entry = known.floorEntry(time);
      if (entry == null || entry.getValue().span.max() < time || !entry.getValue().isFull()) {
        return false;
      } else if (entry.getValue().span.max() >= span.max()) {
        return true;
      }
      time = entry.getValue().span.max() + 1;
    }
  }

  /**
   * A wanted chunk with enough rows that it may have one at every time that it spans. The chunk is
   * loaded to check that, and kept until the query takes it.
   */
  private final class Cover {
    final TimeRange span;
    private final ChunkHandle handle;
    private final String timeline;
    private @Nullable Chunk loaded;
    private @Nullable Boolean full;

    Cover(ChunkHandle handle, String timeline, TimeRange span) {
      this.handle = handle;
      this.timeline = timeline;
      this.span = span;
    }

    boolean isFull() {
      if (full == null) {
        loaded = handle.load();
        full = timesWithRows(loaded) == span.max() - span.min() + 1;
      }
      return full;
    }

    Chunk take() {
      isFull();
      Chunk chunk = loaded != null ? loaded : handle.load();
      loaded = null;
      return chunk;
    }

    private int timesWithRows(Chunk chunk) {
      BitSet found = new BitSet();
      TimeColumn times = requireNonNull(chunk.times(timeline));
      for (int column = 0; column < chunk.schema().componentCount(); column++) {
        String name = chunk.schema().components().get(column).name();
        boolean shown = !name.equals(ChunkSchema.CLEAR) && staticCell(chunk.entity(), name) == null;
        for (int row = 0; shown && row < chunk.rowCount(); row++) {
          if (!chunk.cells(column).isNull(row) && span.contains(times.at(row))) {
            found.set((int) (times.at(row) - span.min()));
          }
        }
      }
      return found.cardinality();
    }
  }

  /** A chunk that is either loaded or skipped, which is decided when the query reaches it. */
  private record Deferred(ChunkHandle listed, Supplier<Chunk> rows) implements ChunkHandle {
    @Override
    public ChunkSchema schema() {
      return listed.schema();
    }

    @Override
    public int rowCount() {
      return listed.rowCount();
    }

    @Override
    public long bytes() {
      return listed.bytes();
    }

    @Override
    public @Nullable TimeRange range(String timeline) {
      return listed.range(timeline);
    }

    @Override
    public Chunk load() {
      return rows.get();
    }
  }
}
