package dev.millrace.rrd.sorbet;

import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.arrow.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings the metadata of chunks from earlier Rerun releases up to date. The data needs no change.
 */
final class Migrations {
  /** Rerun 0.23 wrote no version. */
  static final int UNVERSIONED = version(0, 0, 1);

  static final String CURRENT = "0.1.3";

  private static final int PLURAL_SERIES = version(0, 0, 2);
  private static final int TAGGED_COMPONENTS = version(0, 1, 0);
  private static final int NO_INDICATORS = version(0, 1, 1);
  private static final int NO_POSE_TYPES = version(0, 1, 2);
  private static final int ONE_VISIBLE = version(0, 1, 3);

  private static final String ARCHETYPES = "rerun.archetypes.";
  private static final String COMPONENTS = "rerun.components.";
  private static final String OLD_FIELD = "rerun.archetype_field";
  private static final Map<String, Set<String>> PLURALS =
      Map.of(
          ARCHETYPES + "Scalar", Set.of("scalar"),
          ARCHETYPES + "SeriesLine", Set.of("color", "width", "name"),
          ARCHETYPES + "SeriesPoint", Set.of("color", "marker", "name", "marker_size"));
  private static final Set<String> POSE_TYPES =
      Set.of("Translation3D", "RotationAxisAngle", "RotationQuat", "Scale3D", "TransformMat3x3");

  private Migrations() {}

  private static int version(int major, int minor, int patch) {
    return major << 20 | minor << 10 | patch;
  }

  /** Parses {@code major.minor.patch} in place. Any other text gives {@link #UNVERSIONED}. */
  static int parseVersion(byte[] bytes, int at, int length) {
    int version = 0;
    int part = 0;
    int dots = 0;
    for (int i = at; i < at + length && bytes[i] != '-' && bytes[i] != '+'; i++) {
      if (bytes[i] == '.') {
        version = version << 10 | part;
        part = 0;
        dots++;
      } else if (bytes[i] >= '0' && bytes[i] <= '9') {
        part = Math.min(part * 10 + bytes[i] - '0', 1023);
      } else {
        return UNVERSIONED;
      }
    }
    return dots == 2 ? version << 10 | part : UNVERSIONED;
  }

  static EntityPath migrate(EntityPath entity, int version) {
    boolean moved =
        version < TAGGED_COMPONENTS && entity.toString().equals("/__properties/recording");
    return moved ? EntityPath.PROPERTIES : entity;
  }

  /** The field as the current version has it; null if its column no longer exists. */
  static @Nullable Field migrate(Field field, int version) {
    if (version >= ONE_VISIBLE) {
      return field;
    }
    String name = field.name();
    Map<String, String> metadata = new HashMap<>(field.metadata());
    if (version < PLURAL_SERIES) {
      pluralise(metadata);
    }
    if (version < TAGGED_COMPONENTS) {
      tag(name, metadata);
      name = renameProperties(name);
      metadata.replaceAll((key, value) -> renameProperties(value));
    }
    if (version < NO_INDICATORS && isIndicator(metadata)) {
      return null;
    }
    if (version < NO_POSE_TYPES) {
      simplifyTransforms(metadata);
    }
    metadata.replace(
        MetadataKeys.COMPONENT_TYPE, COMPONENTS + "SeriesVisible", COMPONENTS + "Visible");
    return new Field(name, field.type(), field.nullable(), metadata);
  }

  private static void pluralise(Map<String, String> metadata) {
    String archetype = metadata.getOrDefault("rerun.archetype", "");
    Set<String> fields = PLURALS.get(archetype);
    if (fields != null) {
      metadata.put("rerun.archetype", archetype + "s");
      metadata.computeIfPresent(
          OLD_FIELD, (key, field) -> fields.contains(field) ? field + "s" : field);
    }
  }

  /** A column used to be named after its type, with its archetype and field as optional extras. */
  private static void tag(String name, Map<String, String> metadata) {
    String type = metadata.remove("rerun.component");
    String archetype = metadata.remove("rerun.archetype");
    String field = metadata.remove(OLD_FIELD);
    for (String key : List.copyOf(metadata.keySet())) {
      if (key.startsWith("rerun.")) {
        metadata.put("rerun:" + key.substring("rerun.".length()), metadata.remove(key));
      }
    }
    if (name.endsWith("Indicator")) {
      metadata.put(MetadataKeys.COMPONENT, name.startsWith(COMPONENTS) ? name : COMPONENTS + name);
    } else if (type != null) {
      String component =
          field == null
              ? type
              : archetype == null ? field : SorbetFields.shortName(archetype) + ":" + field;
      String componentType = field == null && archetype == null ? null : type;
      metadata.putAll(new ComponentDescriptor(component, archetype, componentType).toMetadata());
    }
  }

  private static String renameProperties(String text) {
    return text.replace("RecordingProperties", "RecordingInfo");
  }

  private static boolean isIndicator(Map<String, String> metadata) {
    String component = metadata.getOrDefault(MetadataKeys.COMPONENT, "");
    return "true".equals(metadata.get("rerun:is_indicator"))
        || (component.startsWith(COMPONENTS) && component.endsWith("Indicator"));
  }

  private static void simplifyTransforms(Map<String, String> metadata) {
    for (String type : POSE_TYPES) {
      metadata.replace(MetadataKeys.COMPONENT_TYPE, COMPONENTS + "Pose" + type, COMPONENTS + type);
    }
    if (metadata.replace(
        MetadataKeys.COMPONENT, "Transform3D:axis_length", "TransformAxes3D:axis_length")) {
      metadata.put(MetadataKeys.ARCHETYPE, ARCHETYPES + "TransformAxes3D");
    }
    metadata.replace(MetadataKeys.COMPONENT, "CoordinateFrame:frame_id", "CoordinateFrame:frame");
  }
}
