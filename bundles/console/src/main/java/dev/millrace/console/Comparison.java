package dev.millrace.console;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.hub.HubException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One entity's scalars in several recordings. Each recording's times count from its own first time
 * on the timeline.
 *
 * @param entities the first recording's entities that have scalars, for the user to choose from
 * @param timelines the first recording's timelines
 * @param type the type of the relative times, which is never a timestamp
 */
record Comparison(
    List<String> entities,
    List<String> timelines,
    String entity,
    String index,
    TimeType type,
    List<Run> runs,
    long millis) {
  private static final int MAX_RUNS = 12;

  /**
   * One recording's lines. The page subtracts {@code start} from their times. If there are no
   * lines, {@code problem} says why.
   */
  record Run(
      String id,
      @Nullable String name,
      String start,
      List<ScalarsView.Line> lines,
      @Nullable String problem) {}

  static Comparison read(HubServices hub, QueryString given) {
    long start = System.nanoTime();
    List<String> names = given.all("run");
    if (names.isEmpty() || names.size() > MAX_RUNS) {
      throw new HubException("choose from 1 to " + MAX_RUNS + " runs to compare", true);
    }
    List<String> entities;
    List<Timeline> timelines;
    try (Reading first = hub.open(names.get(0), DamagePolicy.STOP)) {
      Scope scope = new Scope(EntityPath.ROOT);
      first.entities().forEach(entity -> scope.add(entity, first.chunks(entity)));
      entities = scope.withScalars.toList().stream().map(EntityPath::toString).toList();
      timelines = first.timelines();
    }
    Timeline index = Axis.choose(timelines, given.optional("index"));
    if (index == null || (entities.isEmpty() && given.optional("entity") == null)) {
      throw new HubException(names.get(0) + " has no scalars to compare", true);
    }
    EntityPath entity =
        EntityPath.parse(given.optional("entity", entities.isEmpty() ? "/" : entities.get(0)));
    TimeType type = index.type() == TimeType.SEQUENCE ? TimeType.SEQUENCE : TimeType.DURATION;
    TimeRange relative =
        Axis.of(
                new Timeline(index.name(), type),
                given.optional("from"),
                given.optional("to"),
                new TimeRange(0, Long.MAX_VALUE))
            .range();
    List<Run> runs = names.stream().map(name -> run(hub, name, entity, index, relative)).toList();
    return new Comparison(
        entities,
        timelines.stream().map(Timeline::name).toList(),
        entity.toString(),
        index.name(),
        type,
        runs,
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
  }

  private static Run run(
      HubServices hub, String name, EntityPath entity, Timeline index, TimeRange relative) {
    try (Reading recording = hub.open(name, DamagePolicy.STOP)) {
      TimeRange all = recording.ranges().get(index);
      if (all == null) {
        throw new HubException(
            "it has no timeline " + index.name() + " of the type " + index.type(), true);
      }
      long span = all.max() - all.min() < 0 ? Long.MAX_VALUE : all.max() - all.min();
      long from = Math.max(0, relative.min());
      List<ScalarsView.Line> lines =
          from > Math.min(span, relative.max())
              ? List.of()
              : ScalarsView.of(
                      recording,
                      entity,
                      new Axis(
                          index,
                          new TimeRange(
                              all.min() + from, all.min() + Math.min(span, relative.max()))))
                  .lines();
      return new Run(
          name,
          recording.summary().name(),
          Long.toString(all.min()),
          lines,
          lines.isEmpty() ? "it has no scalars of " + entity + " here" : null);
    } catch (MillraceException e) {
      return new Run(name, null, "0", List.of(), e.getMessage());
    }
  }
}
