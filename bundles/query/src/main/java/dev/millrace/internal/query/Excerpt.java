package dev.millrace.internal.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Rebatcher;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.hub.Span;
import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies a {@link Selection} as messages that a viewer can show by themselves: each cell once, with
 * the application's blueprints, the properties, the static data, and the state at the start of the
 * range. For one copy, on one thread.
 */
public final class Excerpt {
  /** The archetypes that also affect the entities beneath the one that they are logged on. */
  private static final Set<String> INHERITED =
      Set.of(
          "Clear",
          "Transform3D",
          "Pinhole",
          "CoordinateFrame",
          "ViewCoordinates",
          "AnnotationContext");

  private final Selection selection;
  private final @Nullable EntityFilter contents;
  private final ChunkLimits limits;
  private final Set<String> timelinesSeen = new TreeSet<>();
  private final List<String> notes = new ArrayList<>();
  private boolean matchedAny;
  private final MissedRange missed = new MissedRange();
  private boolean foundInRange;

  /** Fails with a {@link QueryException} if the selection has times and no index. */
  public Excerpt(Selection selection, ChunkLimits limits) {
    if (selection.index() == null && !selection.span().equals(Span.ALL)) {
      throw new QueryException("‹from› and ‹to› need ‹index›, the timeline that they are on");
    }
    this.selection = selection;
    this.limits = limits;
    this.contents =
        selection.contents().isEmpty() ? null : EntityFilter.parse(selection.contents());
  }

  /** Copies whole stores. */
  public static void copyAll(
      List<? extends ChunkSource> stores, ChunkLimits limits, Consumer<Message> output) {
    new Excerpt(Selection.ALL, limits).copy(stores, output);
  }

  /**
   * The stores that are selected, blueprints first, so that a viewer has its layout before the
   * data.
   *
   * @throws QueryException if the recording is not among them
   */
  public List<StoreId> choose(Recordings recordings) {
    List<StoreId> stores = recordings.ids();
    List<StoreId> named =
        selection.choice().equals(RecordingChoice.ALL)
            ? stores
            : Chooser.atLeastOne(selection.choice(), recordings);
    Set<String> applications =
        named.stream().map(StoreId::applicationId).collect(Collectors.toSet());
    return Stream.concat(
            stores.stream()
                .filter(
                    store -> store.isBlueprint() && applications.contains(store.applicationId())),
            named.stream().filter(store -> !store.isBlueprint()))
        .toList();
  }

  /**
   * Whether any of an entity's data may be needed. An ancestor of a selected entity is needed for
   * what the selected entity inherits, such as transforms.
   */
  private boolean reads(StoreId store, EntityPath entity) {
    return isWhole(store, entity) || requireNonNull(contents).reachesInto(entity);
  }

  private boolean isWhole(StoreId store, EntityPath entity) {
    return contents == null
        || store.isBlueprint()
        || entity.isWithin(EntityPath.PROPERTIES)
        || contents.matches(entity);
  }

  /** Copies some of the chosen stores, blueprints first. */
  public void copy(List<? extends ChunkSource> stores, Consumer<Message> output) {
    stores.stream()
        .sorted(Comparator.comparing(store -> !store.id().isBlueprint()))
        .forEach(store -> copy(store, output));
  }

  /** Copies one of the chosen stores, which must have each cell once. */
  public void copy(ChunkSource store, Consumer<Message> output) {
    String index = selection.index();
    if (store.id().isBlueprint()) {
      copy(store, null, TimeRange.ALL, output);
      return;
    }
    List<Timeline> timelines = index == null ? List.of() : store.timelines();
    timelines.forEach(timeline -> timelinesSeen.add(timeline.name()));
    Optional<Timeline> timeline =
        timelines.stream().filter(found -> found.name().equals(index)).findAny();
    if (index == null || timeline.isPresent()) {
      TimeRange range =
          timeline
              .map(found -> new TimeReader(found, store).range(selection.span()))
              .orElse(TimeRange.ALL);
      Horizons.describe(store, index, range.min()).ifPresent(notes::add);
      copy(store, index, range, output);
      if (!foundInRange && timeline.isPresent()) {
        missed.add(store, entity -> isWhole(store.id(), entity), timeline.get(), range);
      }
    } else {
      notes.add("recording " + store.id() + " has no timeline '" + index + "', and is left out");
    }
  }

  private void copy(
      ChunkSource store, @Nullable String index, TimeRange range, Consumer<Message> output) {
    StoreId id = store.id();
    output.accept(Objects.requireNonNullElseGet(store.info(), () -> Message.SetStoreInfo.of(id)));
    Rebatcher rebatcher =
        new Rebatcher(limits, chunk -> output.accept(new Message.AddChunk(id, chunk)));
    List<EntityPath> entities =
        store.entities().stream().filter(entity -> reads(id, entity)).sorted().toList();
    for (boolean isStatic : List.of(true, false)) {
      for (EntityPath entity : entities) {
        boolean whole = isWhole(id, entity);
        matchedAny |= contents != null && !id.isBlueprint() && contents.matches(entity);
        List<ChunkHandle> chunks =
            store.chunks(entity).stream()
                .filter(chunk -> whole || !inherited(chunk.schema()).isEmpty())
                .toList();
        Consumer<Chunk> sink = whole ? rebatcher::add : chunk -> addInherited(chunk, rebatcher);
        if (isStatic) {
          EntityRows.statics(chunks, sink);
        } else {
          EntityRows.temporal(
              chunks,
              index,
              range,
              whole ? sink.andThen(chunk -> noteRows(chunk, index, range)) : sink);
        }
      }
    }
    rebatcher.flush();
    Message activation = store.activation();
    if (activation != null) {
      output.accept(activation);
    }
  }

  /** The rows that are copied are within the range, or are the last values before it. */
  private void noteRows(Chunk chunk, @Nullable String index, TimeRange range) {
    TimeColumn times = index == null || chunk.rowCount() == 0 ? null : chunk.times(index);
    foundInRange |= times != null && times.range().overlaps(range);
  }

  private static BitSet inherited(ChunkSchema schema) {
    BitSet columns = new BitSet();
    IntStream.range(0, schema.componentCount())
        .filter(
            column -> INHERITED.contains(schema.components().get(column).name().split(":", 2)[0]))
        .forEach(columns::set);
    return columns;
  }

  private static void addInherited(Chunk chunk, Rebatcher rebatcher) {
    BitSet columns = inherited(chunk.schema());
    BitSet rows = new BitSet();
    IntStream.range(0, chunk.rowCount())
        .filter(row -> columns.stream().anyMatch(column -> !chunk.cells(column).isNull(row)))
        .forEach(rows::set);
    if (!rows.isEmpty()) {
      rebatcher.add(Chunks.filter(chunk.select(columns), rows));
    }
  }

  /** Whether the contents have matched no entity so far, or the range no row of the data. */
  public boolean missedEverything() {
    return (contents != null && !matchedAny) || (!foundInRange && !missed.notes().isEmpty());
  }

  /**
   * Ends the copy, and returns what its user should know: what it lacks, and why.
   *
   * @throws QueryException if no recording had the index
   */
  public List<String> finish() {
    String index = selection.index();
    if (contents != null && !matchedAny && (index == null || timelinesSeen.contains(index))) {
      notes.add("‹contents› matches no entity; PATH/** takes in all beneath PATH");
    }
    if (index != null && !timelinesSeen.contains(index)) {
      throw new QueryException("timeline", index, List.copyOf(timelinesSeen));
    }
    if (!foundInRange) {
      // First, because a hub passes on only the first few notes.
      notes.addAll(0, missed.notes());
    }
    return List.copyOf(notes);
  }
}
