package dev.millrace.console;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.internal.hub.StoreStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the console shows of one recording. All parts come from one reading, so they
 * agree with each other.
 *
 * @param timelines each timeline's type, by its name
 * @param deleted by timeline, the time up to which rows were deleted to make room
 * @param index the timeline that is shown; null if the recording has none
 * @param exists whether the recording has the entity, or any beneath it
 * @param hasRowsOn the timelines on which the entity or its descendants have rows
 * @param plotted null unless they have rows on the timeline that is shown
 * @param millis how long the answer took. The page refreshes less often if that is long.
 * @param problem the first damage that the reading met, if any
 */
record RecordingPage(
    RunsPage.Run run,
    Map<String, String> timelines,
    Map<String, String> deleted,
    @Nullable String index,
    List<EntityTreeView.Node> tree,
    boolean exists,
    Set<String> hasRowsOn,
    @Nullable Plotted plotted,
    List<ValuesView.Value> values,
    TextLogView log,
    long millis,
    @Nullable String problem) {
  /**
   * The plots, and the times that they span.
   *
   * @param when the middle of those times, as a link into Rerun's viewer names it
   * @param scalarEntities how many entities have scalars, on any timeline
   */
  record Plotted(
      String from,
      String to,
      String when,
      DensityView.Density density,
      List<ScalarsView.Plot> scalars,
      int scalarEntities) {}

  static RecordingPage read(HubServices hub, QueryString given)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    List<String> damage = new CopyOnWriteArrayList<>();
    try (Reading recording =
        hub.open(
            given.text("recording"),
            DamagePolicy.skip(problem -> damage.add(problem.getMessage())))) {
      EntityPath root = EntityPath.parse(given.optional("entity", "/"));
      Scope scope = new Scope(root);
      EntityTreeView tree = new EntityTreeView();
      // One pass serves both, since listing the chunks of a recording on disk is the costly part.
      for (EntityPath entity : recording.entities()) {
        List<ChunkHandle> chunks = recording.chunks(entity);
        scope.add(entity, chunks);
        tree.add(entity, chunks);
      }
      Timeline index = Axis.choose(recording.timelines(), given.optional("index"));
      TimeRange extent = index == null ? null : scope.times.get(index.name());
      Axis axis =
          index == null
              ? null
              : Axis.of(
                  index,
                  given.optional("from"),
                  given.optional("to"),
                  Objects.requireNonNullElse(extent, TimeRange.ALL));
      StoreStatus status = hub.admin().status(recording);
      return new RecordingPage(
          RunsPage.Run.of(status),
          status.timelines(),
          status.deleted(),
          index == null ? null : index.name(),
          tree.shown(given),
          scope.entities > 0,
          scope.times.keySet(),
          axis == null || extent == null ? null : plot(recording, scope, axis),
          ValuesView.of(recording, root, axis),
          TextLogView.of(recording, scope.withText, axis, given),
          TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start),
          damage.isEmpty() ? null : damage.get(0));
    }
  }

  private static Plotted plot(Reading recording, Scope scope, Axis axis) {
    TimeRange range = axis.range();
    long middle = range.min() + ((range.max() - range.min()) >>> 1);
    return new Plotted(
        Long.toString(range.min()),
        Long.toString(range.max()),
        axis.timeline().name() + "@" + TimeText.format(axis.timeline().type(), middle),
        DensityView.of(scope.chunks, axis),
        ScalarsView.of(recording, scope.withScalars.toList(), axis),
        scope.scalarEntities);
  }
}
