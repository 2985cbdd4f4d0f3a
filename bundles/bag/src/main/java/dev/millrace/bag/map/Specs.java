package dev.millrace.bag.map;

import static java.util.Objects.requireNonNull;

import dev.millrace.bag.decode.Decoder;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.archetype.ComponentTypes;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;

/** The components that mappings make, beyond those in {@link Archetypes}. */
public final class Specs {
  static final ComponentSpec FRAME = of("CoordinateFrame:frame", "TransformFrameId");
  static final ComponentSpec SCALARS = Archetypes.SCALARS.field("scalars");
  static final ComponentSpec NAMES = Archetypes.SERIES_LINES.field("names");
  static final ComponentSpec POSITIONS = Archetypes.POINTS_3D.field("positions");
  static final ComponentSpec TRANSLATIONS = of("InstancePoses3D:translations", "Translation3D");
  static final ComponentSpec QUATERNIONS = of("InstancePoses3D:quaternions", "RotationQuat");
  static final ComponentSpec SAMPLE = of("VideoStream:sample", "VideoSample", Decoder.BLOB);
  static final ComponentSpec CODEC =
      of("VideoStream:codec", "VideoCodec", DataType.of(TypeKind.UINT32));

  private Specs() {}

  /**
   * One of Rerun's components, such as {@code Image:buffer}, whose type is in {@link
   * ComponentTypes}.
   */
  public static ComponentSpec of(String component, String type) {
    return of(component, type, requireNonNull(ComponentTypes.find("rerun.components." + type)));
  }

  public static ComponentSpec of(String component, String type, DataType instances) {
    return ComponentSpec.of(
        new ComponentDescriptor(
            component,
            "rerun.archetypes." + component.substring(0, component.indexOf(':')),
            "rerun.components." + type),
        instances);
  }

  static ComponentSpec custom(String component, String archetype, DataType instances) {
    return ComponentSpec.of(new ComponentDescriptor(component, archetype, null), instances);
  }
}
