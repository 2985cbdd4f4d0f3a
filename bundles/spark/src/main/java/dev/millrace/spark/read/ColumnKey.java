package dev.millrace.spark.read;

import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.spark.Options;
import java.io.Serializable;
import java.util.Map;

/**
 * What a column holds, whatever it is called.
 *
 * @param entity empty, but for the cells of one entity
 * @param name of a timeline or a component
 */
record ColumnKey(Kind kind, String entity, String name) implements Serializable {
  /** In the order of the columns. */
  enum Kind {
    APPLICATION,
    RECORDING,
    TIME,
    ENTITY,
    CELLS
  }

  static final ColumnKey APPLICATION = new ColumnKey(Kind.APPLICATION, "", Options.APPLICATION_ID);
  static final ColumnKey RECORDING = new ColumnKey(Kind.RECORDING, "", Options.RECORDING_ID);
  static final ColumnKey ENTITY = new ColumnKey(Kind.ENTITY, "", "entity");

  static ColumnKey time(String timeline) {
    return new ColumnKey(Kind.TIME, "", timeline);
  }

  static ColumnKey cells(EntityPath entity, String component, boolean isLong) {
    return new ColumnKey(Kind.CELLS, isLong ? "" : entity.toString(), component);
  }

  /** Of a column of a query's result. */
  static ColumnKey of(Field field) {
    Map<String, String> metadata = field.metadata();
    String component = metadata.get(MetadataKeys.COMPONENT);
    String timeline = metadata.get(MetadataKeys.INDEX_NAME);
    return component != null
        ? new ColumnKey(Kind.CELLS, metadata.getOrDefault(MetadataKeys.ENTITY_PATH, ""), component)
        : timeline != null ? time(timeline) : ENTITY;
  }

  /** As {@code millrace query} calls it. */
  String columnName() {
    return entity.isEmpty()
        ? name
        : ComponentDescriptor.of(name).columnName(EntityPath.parse(entity));
  }
}
