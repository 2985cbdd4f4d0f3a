package dev.millrace.rrd.sorbet;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.rrd.ipc.IpcWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes chunks as Arrow IPC streams. */
public final class ChunkEncoder {
  static final String ID = "rerun:id";
  static final String VERSION = "sorbet:version";

  private ChunkEncoder() {}

  public static byte[] encode(Chunk chunk) {
    List<Field> fields = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    fields.add(marked(SorbetFields.ROW_ID, chunk.isSortedByRowId()));
    columns.add(chunk.rowIds());
    ChunkSchema schema = chunk.schema();
    for (int i = 0; i < schema.timelineCount(); i++) {
      fields.add(marked(schema.timelines().get(i).toField(), chunk.times(i).isSorted()));
      columns.add(chunk.times(i).values());
    }
    for (int i = 0; i < schema.componentCount(); i++) {
      fields.add(schema.components().get(i).toField());
      columns.add(chunk.cells(i));
    }
    Map<String, String> metadata =
        Map.of(
            ID,
            chunk.id().toString(),
            MetadataKeys.ENTITY_PATH,
            chunk.entity().toString(),
            VERSION,
            Migrations.CURRENT);
    return IpcWriter.write(fields, metadata, columns);
  }

  private static Field marked(Field field, boolean sorted) {
    return sorted ? SorbetFields.with(field, MetadataKeys.IS_SORTED, "true") : field;
  }
}
