package dev.millrace.rrd.sorbet;

import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a field's metadata says about its column. */
public final class SorbetFields {
  /** What a column is to a chunk. */
  public enum Role {
    ROW_ID,
    TIMELINE,
    COMPONENT
  }

  public static final Field ROW_ID =
      new Field(
          "rerun.controls.RowId",
          RowId.ARROW_TYPE,
          false,
          Map.of(
              MetadataKeys.KIND,
              "control",
              "ARROW:extension:name",
              "rerun.datatypes.TUID",
              "ARROW:extension:metadata",
              "{\"namespace\":\"row\"}"));

  private SorbetFields() {}

  public static Role role(Field field) {
    String kind = field.metadata().getOrDefault(MetadataKeys.KIND, "data");
    return switch (kind) {
      case "control", "row_id" -> Role.ROW_ID;
      case "index", "time" -> Role.TIMELINE;
      case "data", "component" -> Role.COMPONENT;
      default ->
          throw new MalformedDataException(
              "column '" + field.name() + "' has the unknown kind '" + kind + "'");
    };
  }

  public static Timeline timeline(Field field) {
    String name = field.metadata().getOrDefault(MetadataKeys.INDEX_NAME, field.name());
    TimeType type = TimeType.of(field.type());
    if (type == null) {
      throw new MalformedDataException(
          "timeline '%s' has type %s, not int64 or a duration or timestamp in nanoseconds"
              .formatted(name, field.type()));
    }
    return new Timeline(name, type);
  }

  /** As in Rerun, a column that is not a list counts as lists of one. */
  public static ComponentSpec component(Field field) {
    DataType type = field.type();
    return new ComponentSpec(
        ComponentDescriptor.of(field), type.kind() == TypeKind.LIST ? type : DataType.listOf(type));
  }

  /** A copy of a field with one more entry of metadata. */
  public static Field with(Field field, String key, String value) {
    Map<String, String> metadata = new HashMap<>(field.metadata());
    metadata.put(key, value);
    return new Field(field.name(), field.type(), field.nullable(), metadata);
  }

  /** An archetype's name without Rerun's own prefixes. */
  public static String shortName(String archetype) {
    for (String prefix : List.of("rerun.archetypes.", "rerun.blueprint.archetypes.", "rerun.")) {
      if (archetype.startsWith(prefix)) {
        return archetype.substring(prefix.length());
      }
    }
    return archetype;
  }
}
