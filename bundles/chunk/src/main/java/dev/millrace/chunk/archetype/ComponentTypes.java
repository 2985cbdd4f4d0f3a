package dev.millrace.chunk.archetype;

import static dev.millrace.chunk.arrow.TypeKind.BOOL;
import static dev.millrace.chunk.arrow.TypeKind.FLOAT32;
import static dev.millrace.chunk.arrow.TypeKind.FLOAT64;
import static dev.millrace.chunk.arrow.TypeKind.INT64;
import static dev.millrace.chunk.arrow.TypeKind.LIST;
import static dev.millrace.chunk.arrow.TypeKind.UINT16;
import static dev.millrace.chunk.arrow.TypeKind.UINT32;
import static dev.millrace.chunk.arrow.TypeKind.UINT8;
import static dev.millrace.chunk.arrow.TypeKind.UTF8;

import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Arrow types of the component types that the {@link Archetypes} use. */
public final class ComponentTypes {
  private static final Map<String, DataType> TYPES = new HashMap<>();

  static {
    DataType vector3 = vector(FLOAT32, 3);
    define(DataType.of(FLOAT64), "Scalar");
    define(DataType.of(FLOAT32), "Radius", "StrokeWidth", "Opacity", "DrawOrder");
    define(DataType.of(UINT32), "Color");
    define(DataType.of(UINT16), "ClassId", "KeypointId");
    define(DataType.of(UINT8), "FillMode", "AggregationPolicy", "InterpolationMode");
    define(DataType.of(UINT8), "TransformRelation", "MagnificationFilter");
    define(DataType.of(UTF8), "Text", "Name", "TextLogLevel", "MediaType", "TransformFrameId");
    define(DataType.of(BOOL), "Visible", "ShowLabels", "ClearIsRecursive");
    define(DataType.of(INT64), "Timestamp");
    define(vector(FLOAT32, 2), "Position2D");
    define(vector3, "Position3D", "Vector3D", "HalfSize3D", "Translation3D", "Scale3D");
    define(vector(FLOAT32, 4), "RotationQuat");
    define(vector(FLOAT32, 9), "TransformMat3x3");
    define(vector(FLOAT64, 2), "LatLon");
    define(DataType.list(LIST, item(vector3)), "LineStrip3D");
    define(DataType.list(LIST, item(DataType.of(UINT8))), "Blob", "ImageBuffer");
    define(
        DataType.struct(
            List.of(
                new Field("axis", vector3, false),
                new Field("angle", DataType.of(FLOAT32), false))),
        "RotationAxisAngle");
    define(
        DataType.struct(
            List.of(
                new Field("width", DataType.of(UINT32), false),
                new Field("height", DataType.of(UINT32), false),
                new Field("pixel_format", DataType.of(UINT8), true),
                new Field("color_model", DataType.of(UINT8), true),
                new Field("channel_datatype", DataType.of(UINT8), true))),
        "ImageFormat");
  }

  private ComponentTypes() {}

  /** The type of one instance of, say, {@code rerun.components.Color}; null if not described. */
  public static @Nullable DataType find(String componentType) {
    return TYPES.get(componentType);
  }

  private static void define(DataType type, String... names) {
    for (String name : names) {
      TYPES.put("rerun.components." + name, type);
    }
  }

  private static DataType vector(TypeKind kind, int size) {
    return DataType.fixedList(item(DataType.of(kind)), size);
  }

  private static Field item(DataType type) {
    return new Field("item", type, false);
  }
}
