package dev.millrace.itests;

import dev.millrace.api.store.Message;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkBuilder;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Rows logged at random, and the many ways in which they might arrive. */
final class RandomLog {
  static final List<EntityPath> ENTITIES =
      Stream.of("/", "/a", "/a/b", "/a/b/c", "/d").map(EntityPath::parse).toList();
  static final Timeline CLOCK = Timeline.duration("clock");
  static final ComponentSpec CLEAR = Archetypes.CLEAR.field("is_recursive");
  static final List<ComponentSpec> COMPONENTS =
      List.of(
          Recordings.VALUE,
          Archetypes.TEXT_LOG.field("text"),
          ComponentSpec.of(ComponentDescriptor.of("n"), DataType.of(TypeKind.INT64)));

  /** The components of a transform and of a pinhole. The first of each names the child frame. */
  static final List<List<ComponentSpec>> TRANSFORMS =
      List.of(
          Stream.of("child_frame", "parent_frame", "translation", "scale")
              .map(Archetypes.TRANSFORM_3D::field)
              .toList(),
          Stream.of("child_frame", "parent_frame", "resolution")
              .map(Archetypes.PINHOLE::field)
              .toList());

  record Logged(EntityPath entity, Row row) {}

  final List<Logged> rows = new ArrayList<>();
  final int span;
  private final Random random;

  /** Times rise, fall, jitter or jump about, by the seed. */
  RandomLog(long seed, int count) {
    random = new Random(seed);
    span = List.of(3, count / 4 + 1, count * 2).get(random.nextInt(3));
    int pattern = random.nextInt(4);
    int staticOneIn = random.nextBoolean() ? count : Integer.MAX_VALUE;
    for (int i = 0; i < count; i++) {
      long even = (long) i * span / count;
      long time =
          List.of(even, span - even, even + random.nextInt(9), (long) random.nextInt(span))
              .get(pattern);
      // Ids cross the sign bit, and share their first half as those of one batch do.
      Row.Builder row = Row.builder().id(new RowId(Long.MAX_VALUE - count / 20 + i / 10, i));
      if (random.nextInt(staticOneIn) >= 4) {
        int timelines = random.nextInt(8);
        if (timelines > 0) {
          row.at(Recordings.FRAME, time);
        }
        if (timelines < 2) {
          row.at(CLOCK, random.nextInt(span));
        }
      }
      fill(row, i);
      // One entity takes most, so that it fills and seals chunks.
      rows.add(
          new Logged(
              ENTITIES.get(random.nextInt(3) > 0 ? 2 : random.nextInt(ENTITIES.size())),
              row.build()));
    }
  }

  /** Gives half of the rows a transform, a pinhole or both, and makes some of those static. */
  RandomLog withTransforms() {
    rows.replaceAll(logged -> random.nextBoolean() ? logged : withTransforms(logged));
    return this;
  }

  private Logged withTransforms(Logged logged) {
    Row.Builder row = Row.builder().id(logged.row.id());
    if (logged.entity.equals(ENTITIES.get(2)) || random.nextBoolean()) {
      logged.row.times().forEach(row::at);
    }
    logged.row.cells().forEach(row::with);
    for (List<ComponentSpec> transform : TRANSFORMS) {
      for (ComponentSpec component :
          random.nextInt(3) == 0 ? List.<ComponentSpec>of() : transform) {
        DataType type = component.type().element();
        if (random.nextInt(3) > 0) {
          row.with(
              component,
              type.kind().isText()
                  ? "frame " + random.nextInt(4)
                  : Collections.nCopies(type.size(), random.nextInt(100)));
        }
      }
    }
    return new Logged(logged.entity, row.build());
  }

  private void fill(Row.Builder row, int number) {
    int present = random.nextInt(3) > 0 ? 1 : 1 + random.nextInt(7);
    if (random.nextInt(25) == 0) {
      row.with(CLEAR, random.nextBoolean());
      present = random.nextInt(4) == 0 ? present : 0;
    }
    List<Object> values = List.of(number * 0.5, "row " + number, (long) number);
    for (int i = 0; i < COMPONENTS.size(); i++) {
      if ((present >> i & 1) != 0) {
        row.with(
            COMPONENTS.get(i), Collections.nCopies(random.nextInt(3), values.get(i)).toArray());
      }
    }
  }

  /** The rows as chunks: cut anywhere, perhaps out of order, some twice and some cell by cell. */
  List<Message> arrivals() {
    return arrivals(0, rows.size());
  }

  /** Likewise, for some of the rows. */
  List<Message> arrivals(int from, int to) {
    List<Logged> sent = new ArrayList<>();
    for (Logged logged : rows.subList(from, to)) {
      // The cells of a transform mean something else when they arrive without their frame.
      boolean divisible =
          logged.row.cells().keySet().stream()
              .allMatch(name -> Model.frameOf(logged.row, name) == null);
      int fate = Math.max(random.nextInt(30), divisible ? 0 : 2);
      if (fate < 2) {
        logged
            .row
            .cells()
            .forEach(
                (name, cell) ->
                    sent.add(
                        new Logged(
                            logged.entity,
                            new Row(logged.row.id(), logged.row.times(), Map.of(name, cell)))));
      }
      sent.addAll(Collections.nCopies(fate == 0 ? 0 : fate == 2 ? 2 : 1, logged));
    }
    int disorder = random.nextInt(3);
    if (disorder == 2) {
      Collections.shuffle(sent, random);
    }
    List<Message> messages = chunked(sent, List.of(1, 12, 3000).get(random.nextInt(3)));
    if (disorder == 1) {
      Collections.shuffle(messages, random);
    }
    return messages;
  }

  private List<Message> chunked(List<Logged> sent, int meanRows) {
    List<Message> messages = new ArrayList<>();
    Map<List<Object>, ChunkBuilder> open = new LinkedHashMap<>();
    for (Logged logged : sent) {
      List<Object> key = List.of(logged.entity, logged.row.times().keySet());
      open.computeIfAbsent(key, unused -> Chunk.builder(logged.entity)).add(logged.row);
      if (random.nextInt(meanRows) == 0) {
        messages.add(new Message.AddChunk(Recordings.STORE, open.remove(key).build()));
      }
    }
    open.values()
        .forEach(chunk -> messages.add(new Message.AddChunk(Recordings.STORE, chunk.build())));
    return messages;
  }
}
