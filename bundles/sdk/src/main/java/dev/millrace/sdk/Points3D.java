package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Points in 3D space. */
public final class Points3D extends LabelledMarks<Points3D> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public Points3D() {}

  @Override
  Archetype archetype() {
    return Archetypes.POINTS_3D;
  }

  /** Creates a point for each three numbers, which are its x, y and z. */
  public static Points3D of(float... xyz) {
    return new Points3D().set("positions", xyz);
  }

  /** Like {@link #of(float...)}. The numbers are stored as floats. */
  public static Points3D of(double... xyz) {
    return new Points3D().set("positions", xyz);
  }

  /** Sets which keypoint of its class each point is, such as a joint of a skeleton. */
  public Points3D keypointIds(int... ids) {
    return set("keypoint_ids", ids);
  }
}
