package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Points in space. */
public final class Points3D extends LabelledMarks<Points3D> {

  /** With no field set, for changing only some. */
  public Points3D() {}

  @Override
  Archetype archetype() {
    return Archetypes.POINTS_3D;
  }

  public static Points3D of(float... xyz) {
    return new Points3D().set("positions", xyz);
  }

  public static Points3D of(double... xyz) {
    return new Points3D().set("positions", xyz);
  }

  public Points3D keypointIds(int... ids) {
    return set("keypoint_ids", ids);
  }
}
