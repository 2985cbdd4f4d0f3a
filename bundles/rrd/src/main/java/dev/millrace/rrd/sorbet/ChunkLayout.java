package dev.millrace.rrd.sorbet;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.internal.ipc.IpcSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Maps the columns of one Arrow schema, as it was sent, to the columns of a chunk. It is worked out
 * once per schema.
 */
final class ChunkLayout {
  final IpcSchema wire;

  /**
   * "timeline" or "component" if such a column was sent with an empty name and got a placeholder.
   * Otherwise null.
   */
  @Nullable String unnamed;

  private final ChunkSchema schema;

  /** For each of the chunk's columns, in the order of {@link Chunk#of}, its place on the wire. */
  private final int[] sources;

  ChunkLayout(IpcSchema wire, int version) {
    this.wire = wire;
    Limits.check("the number of columns", wire.fields().size(), Limits.COLUMNS);
    List<Integer> rowIds = new ArrayList<>();
    List<Timeline> timelines = new ArrayList<>();
    List<ComponentSpec> components = new ArrayList<>();
    SortedMap<String, Integer> timelineSources = new TreeMap<>();
    SortedMap<String, Integer> componentSources = new TreeMap<>();
    for (int i = 0; i < wire.fields().size(); i++) {
      Field field = Migrations.migrate(wire.fields().get(i), version);
      if (field == null) {
        continue;
      }
      switch (SorbetFields.role(field)) {
        case ROW_ID -> rowIds.add(i);
        case TIMELINE -> {
          Timeline timeline =
              SorbetFields.timeline(named(field, MetadataKeys.INDEX_NAME, "timeline"));
          timelines.add(timeline);
          timelineSources.put(timeline.name(), i);
        }
        case COMPONENT -> {
          ComponentSpec component =
              SorbetFields.component(named(field, MetadataKeys.COMPONENT, "component"));
          components.add(component);
          componentSources.put(component.name(), i);
        }
      }
    }
    if (rowIds.size() != 1) {
      throw new MalformedDataException(
          "a chunk needs one column of row ids, and this has " + rowIds.size());
    }
    schema = new ChunkSchema(timelines, components);
    List<Integer> order = new ArrayList<>(rowIds);
    order.addAll(timelineSources.values());
    order.addAll(componentSources.values());
    sources = new int[order.size()];
    for (int i = 0; i < sources.length; i++) {
      sources[i] = order.get(i);
    }
  }

  private Field named(Field field, String key, String kind) {
    if (!field.metadata().getOrDefault(key, field.name()).isEmpty()) {
      return field;
    }
    unnamed = kind;
    return SorbetFields.with(field, key, "unnamed_" + kind);
  }

  Chunk chunk(ChunkId id, EntityPath entity, Column[] wireColumns) {
    Column[] columns = new Column[sources.length];
    int firstComponent = 1 + schema.timelineCount();
    for (int i = 0; i < columns.length; i++) {
      Column column = wireColumns[sources[i]];
      boolean bare = i >= firstComponent && column.type().kind() != TypeKind.LIST;
      columns[i] =
          bare ? column.wrappedInLists(schema.components().get(i - firstComponent).type()) : column;
    }
    if (columns[0].type().kind() == TypeKind.STRUCT) {
      columns[0] = joinHalves(columns[0]);
    }
    return Chunk.of(id, entity, schema, columns);
  }

  /**
   * Early row ids were a struct of two numbers. Any other struct is left for the chunk to refuse.
   */
  private static Column joinHalves(Column ids) {
    List<Field> halves = ids.type().children();
    if (halves.size() != 2
        || ids.nullCount() > 0
        || halves.get(0).type().kind() != TypeKind.UINT64
        || halves.get(1).type().kind() != TypeKind.UINT64) {
      return ids;
    }
    ColumnBuilder joined = new ColumnBuilder(RowId.ARROW_TYPE);
    for (int row = 0; row < ids.length(); row++) {
      joined.addHalves(ids.child(0).getLong(row), ids.child(1).getLong(row));
    }
    return joined.view();
  }
}
