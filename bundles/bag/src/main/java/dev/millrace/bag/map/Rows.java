package dev.millrace.bag.map;

import static java.util.Objects.requireNonNull;

import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.ContentHash;
import dev.millrace.chunk.arrow.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Some decoded messages of one topic. A mapping adds components for these rows, and then emits them
 * as a chunk.
 */
public final class Rows {
  final EntityPath entity;
  final Column messages;
  private final Origins origins;
  private final Predicate<Object> isNew;
  private final Consumer<Chunk> sink;
  private final Map<Timeline, Column> times = new HashMap<>();
  private final Map<ComponentSpec, Column> cells = new HashMap<>();

  /**
   * {@code isNew} returns true only the first time that it sees a key, so that a topic's static
   * data is emitted once.
   */
  public Rows(
      EntityPath entity,
      Column messages,
      Origins origins,
      Predicate<Object> isNew,
      Consumer<Chunk> sink) {
    this.entity = entity;
    this.messages = messages;
    this.origins = origins;
    this.isNew = isNew;
    this.sink = sink;
    time("message_log_time", origins.logTimes);
    time("message_publish_time", origins.publishTimes);
  }

  private void time(String timeline, long[] values) {
    ColumnBuilder column = new ColumnBuilder(TimeType.TIMESTAMP.arrowType());
    column.addLongs(values, 0, values.length);
    times.put(Timeline.timestamp(timeline), column.view());
  }

  int count() {
    return messages.length();
  }

  /** A field of the messages, by a path such as {@code header.stamp}. */
  Column at(String path) {
    return Columns.at(messages, path);
  }

  /** A row for each item of a list in the messages. */
  Rows ofItems(String path) {
    return new Rows(entity, Columns.items(at(path)), origins.ofItems(at(path)), isNew, sink);
  }

  /**
   * Adds a timeline from a struct of seconds and nanoseconds. A message without one has its log
   * time there.
   */
  Rows stamped(String timeline, String path) {
    Column stamps = at(path);
    ByteReader.require(stamps.type().children().size() == 2, "its " + path + " is no time");
    Column seconds = Columns.whole(stamps.child(0));
    Column nanos = Columns.whole(stamps.child(1));
    long[] values = new long[count()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          stamps.isNull(i)
              ? origins.logTimes[i]
              : seconds.getLong(i) * 1_000_000_000 + nanos.getLong(i);
    }
    time(timeline, values);
    return this;
  }

  Rows asStatic() {
    times.clear();
    return this;
  }

  /** Gives each row a list of instances. */
  Rows putLists(ComponentSpec spec, Column lists) {
    ByteReader.require(
        lists.type().equals(spec.type()),
        "a field has another type than " + spec.name() + " needs");
    cells.put(spec, lists);
    return this;
  }

  /** Gives each row one instance, or no cell where that is null. */
  Rows put(ComponentSpec spec, Column instances) {
    return put(spec, instances, instances);
  }

  private Rows put(ComponentSpec spec, Column instances, Column present) {
    ByteReader.require(
        instances.type().equals(spec.type().element()),
        "a field has another type than " + spec.name() + " needs");
    if (present.nullCount() == 0) {
      return putLists(spec, instances.wrappedInLists(spec.type()));
    }
    ColumnBuilder lists = new ColumnBuilder(spec.type());
    for (int i = 0; i < count(); i++) {
      if (present.isNull(i)) {
        lists.addNull();
      } else {
        lists.items().append(instances, i, i + 1);
        lists.endList();
      }
    }
    return putLists(spec, lists.view());
  }

  /** Gives each row a vector of some fields of a struct. */
  Rows putVector(ComponentSpec spec, Column struct, String... fields) {
    return put(spec, Columns.vectors(spec.type().element(), struct, fields), struct);
  }

  /** Keeps a field as it is, as a component of a type that Rerun does not know. */
  Rows keep(String component, String archetype, String path) {
    return put(Specs.custom(component, archetype, at(path).type()), at(path));
  }

  void emit() {
    emit(entity);
  }

  /** Makes a chunk of the cells that were put since the last one. */
  void emit(EntityPath target) {
    if (count() > 0) {
      sink.accept(Chunks.sortedByRowId(chunk(target, origins.ids(target), times, cells)));
    }
    cells.clear();
  }

  /** Emits a cell of static data, once for the topic. */
  void emitStatic(EntityPath target, ComponentSpec spec, List<?> instances) {
    if (isNew.test(List.of(target, spec))) {
      sink.accept(staticChunk(target, 0, Map.of(spec, instances)));
    }
  }

  /**
   * Makes a chunk of static data. Its row id is computed from the rank, entity and values, so a
   * second import gives the same id. The id is lower than that of any row that a user logs or tags,
   * so the user's values win.
   */
  public static Chunk staticChunk(
      EntityPath entity, long rank, Map<ComponentSpec, List<?>> values) {
    Map<ComponentSpec, Column> columns = new HashMap<>();
    long hash = Origins.salt(entity);
    for (Map.Entry<ComponentSpec, List<?>> cell : values.entrySet()) {
      ColumnBuilder column = new ColumnBuilder(cell.getKey().type());
      Values.add(column, cell.getValue());
      columns.put(cell.getKey(), column.view());
      hash += new ContentHash().add(cell.getKey().name()).add(column.view(), 0, 1).value();
    }
    ColumnBuilder id = new ColumnBuilder(RowId.ARROW_TYPE);
    id.addHalves(1 + (rank >>> 8), hash >>> 1);
    return chunk(entity, id.view(), Map.of(), columns);
  }

  private static Chunk chunk(
      EntityPath entity,
      Column ids,
      Map<Timeline, Column> times,
      Map<ComponentSpec, Column> cells) {
    ChunkSchema schema = new ChunkSchema(times.keySet(), cells.keySet());
    List<Column> columns = new ArrayList<>(List.of(ids));
    schema.timelines().forEach(timeline -> columns.add(requireNonNull(times.get(timeline))));
    schema.components().forEach(component -> columns.add(requireNonNull(cells.get(component))));
    return Chunk.of(ChunkId.next(), entity, schema, columns.toArray(new Column[0]));
  }
}
