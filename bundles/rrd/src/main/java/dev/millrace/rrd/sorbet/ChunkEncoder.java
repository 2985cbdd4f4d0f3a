package dev.millrace.rrd.sorbet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.internal.ipc.IpcWriter;
import dev.millrace.internal.ipc.SchemaTemplate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes chunks as Arrow IPC streams, building each schema once. For one thread at a time. */
public final class ChunkEncoder {
  static final String ID = "rerun:id";
  static final String VERSION = "sorbet:version";
  private static final int MAX_TEMPLATES = 256;

  /**
   * The key of a cached schema. In {@code sorted}, bit 0 is for the row ids, and one further bit
   * for each timeline.
   */
  private record Shape(ChunkSchema schema, BitSet sorted, int room) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Shape that
          && schema.equals(that.schema)
          && sorted.equals(that.sorted)
          && room == that.room;
    }

    @Override
    public int hashCode() {
      return schema.hashCode() + sorted.hashCode();
    }
  }

  private final Map<Shape, SchemaTemplate> templates = new HashMap<>();

  public IpcWriter encode(Chunk chunk) {
    ChunkSchema schema = chunk.schema();
    BitSet sorted = new BitSet();
    List<Column> columns = new ArrayList<>();
    sorted.set(0, chunk.isSortedByRowId());
    columns.add(chunk.rowIds());
    for (int i = 0; i < schema.timelineCount(); i++) {
      sorted.set(1 + i, chunk.times(i).isSorted());
      columns.add(chunk.times(i).values());
    }
    for (int i = 0; i < schema.componentCount(); i++) {
      columns.add(chunk.cells(i));
    }
    if (templates.size() == MAX_TEMPLATES) {
      templates.clear();
    }
    byte[] id = chunk.id().toString().getBytes(UTF_8);
    byte[] entity = chunk.entity().toString().getBytes(UTF_8);
    int room = Math.max(id.length, entity.length) | 15;
    return new IpcWriter(
        templates
            .computeIfAbsent(new Shape(schema, sorted, room), ChunkEncoder::template)
            .fill(id, entity),
        columns);
  }

  private static SchemaTemplate template(Shape shape) {
    List<Field> fields = new ArrayList<>(List.of(SorbetFields.ROW_ID));
    shape.schema.timelines().forEach(timeline -> fields.add(timeline.toField()));
    shape.sorted.stream()
        .forEach(
            i -> fields.set(i, SorbetFields.with(fields.get(i), MetadataKeys.IS_SORTED, "true")));
    shape.schema.components().forEach(component -> fields.add(component.toField()));
    return new SchemaTemplate(
        fields,
        Map.of(VERSION, Migrations.CURRENT),
        List.of(ID, MetadataKeys.ENTITY_PATH),
        shape.room);
  }
}
