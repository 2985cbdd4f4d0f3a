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
import java.util.ArrayList;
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
    define(vector(FLOAT32, 2), "Position2D", "HalfSize2D", "Resolution");
    define(vector3, "Position3D", "Vector3D", "HalfSize3D", "Translation3D", "Scale3D");
    define(vector(FLOAT32, 4), "RotationQuat");
    define(vector(FLOAT32, 9), "TransformMat3x3", "PinholeProjection");
    define(vector(FLOAT64, 2), "LatLon", "ValueRange");
    define(DataType.of(FLOAT32), "DepthMeter", "FillRatio", "ImagePlaneDistance");
    define(DataType.of(UINT8), "Colormap");
    define(vector(UINT8, 3), "ViewCoordinates");
    define(DataType.list(LIST, item(vector(FLOAT32, 2))), "LineStrip2D");
    define(tensorData(), "TensorData");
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

  /**
   * Returns the Arrow type of one instance of a component type, such as {@code
   * rerun.components.Color}, or null if the component type is not listed here.
   */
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

  /**
   * Returns the kind of number in a variant of a tensor's buffer, given the variant's name, such as
   * U8 or F32.
   */
  public static TypeKind tensorKind(String variant) {
    return TypeKind.valueOf(
        (variant.startsWith("U") ? "UINT" : variant.startsWith("I") ? "INT" : "FLOAT")
            + variant.substring(1));
  }

  private static DataType tensorData() {
    List<Field> variants =
        new ArrayList<>(List.of(new Field("_null_markers", DataType.of(TypeKind.NULL), true)));
    List<Integer> ids = new ArrayList<>(List.of(0));
    for (String name : "U8 U16 U32 U64 I8 I16 I32 I64 F16 F32 F64".split(" ", -1)) {
      ids.add(variants.size());
      variants.add(
          new Field(name, DataType.list(LIST, item(DataType.of(tensorKind(name)))), false));
    }
    return DataType.struct(
        List.of(
            new Field("shape", DataType.list(LIST, item(DataType.of(TypeKind.UINT64))), false),
            new Field("names", DataType.list(LIST, item(DataType.of(UTF8))), true),
            new Field("buffer", DataType.union(true, variants, ids), true)));
  }
}
