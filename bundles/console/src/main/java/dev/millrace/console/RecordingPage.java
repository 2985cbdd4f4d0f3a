package dev.millrace.console;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.internal.hub.StoreStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * All views of one recording, from one reading of it, wherever its rows are.
 *
 * @param recordings the names to choose from, newest first
 * @param recording the one that is shown; null if there is none
 * @param millis what the reading cost, by which the page paces itself
 * @param problem the first damage that the reading met, if any
 */
record RecordingPage(
    List<String> recordings,
    @Nullable StoreStatus recording,
    @Nullable String name,
    @Nullable String index,
    long millis,
    @Nullable String problem,
    @Nullable Views views) {
  private static final int MAX_CHOICES = 500;

  /** The density is null for a recording that has static data alone. */
  record Views(
      List<EntityTreeView.Node> tree,
      DensityView.@Nullable Density density,
      List<ScalarsView.Line> scalars,
      List<TextLogView.Line> log) {}

  static RecordingPage read(HubServices hub, QueryString given) throws InterruptedException {
    long start = System.nanoTime();
    List<StoreId> ids = new ArrayList<>(hub.recordings().ids());
    ids.removeIf(StoreId::isBlueprint);
    Collections.reverse(ids);
    String filter =
        Objects.requireNonNullElse(given.optional("filter"), "").toLowerCase(Locale.ROOT);
    List<String> choices =
        ids.stream()
            .map(StoreId::toString)
            .filter(name -> name.toLowerCase(Locale.ROOT).contains(filter))
            .limit(MAX_CHOICES)
            .toList();
    StoreId shown =
        ids.stream()
            .filter(id -> id.toString().equals(given.optional("recording")))
            .findFirst()
            .or(() -> ids.stream().findFirst())
            .orElse(null);
    List<String> damage = new CopyOnWriteArrayList<>();
    try (Reading recording =
        shown == null
            ? null
            : hub.recordings()
                .open(shown, DamagePolicy.skip(problem -> damage.add(problem.getMessage())))) {
      if (recording == null) {
        return new RecordingPage(List.of(), null, null, null, 0, null, null);
      }
      Timeline index = index(recording.timelines(), given.optional("index"));
      Views views = views(recording, index, given);
      return new RecordingPage(
          choices,
          hub.admin().status(recording),
          recording.id().toString(),
          index == null ? null : index.name(),
          TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start),
          damage.isEmpty() ? null : damage.get(0),
          views);
    }
  }

  /** The user's own timelines come before those that an SDK or the hub adds. */
  private static @Nullable Timeline index(List<Timeline> timelines, @Nullable String wanted) {
    return timelines.stream()
        .min(
            Comparator.comparing((Timeline timeline) -> !timeline.name().equals(wanted))
                .thenComparing(
                    timeline ->
                        List.of("log_time", Timeline.INGEST_TIME, "log_tick")
                            .indexOf(timeline.name())))
        .orElse(null);
  }

  private static Views views(Reading recording, @Nullable Timeline index, QueryString given) {
    EntityPath root = EntityPath.parse(Objects.requireNonNullElse(given.optional("entity"), "/"));
    List<EntityPath> within =
        recording.entities().stream().filter(entity -> entity.isWithin(root)).sorted().toList();
    List<EntityTreeView.Node> tree = EntityTreeView.of(recording, given);
    List<TextLogView.Line> log = TextLogView.of(recording, within);
    if (index == null) {
      return new Views(tree, null, List.of(), log);
    }
    Axis axis =
        index.name().equals(given.optional("index"))
            ? Axis.of(index, given.optional("from"), given.optional("to"))
            : new Axis(index, TimeRange.ALL);
    return new Views(
        tree,
        DensityView.of(recording, within, axis),
        ScalarsView.of(recording, within, axis),
        log);
  }
}
