package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Lines through points in 3D space. */
public final class LineStrips3D extends LabelledMarks<LineStrips3D> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public LineStrips3D() {}

  @Override
  Archetype archetype() {
    return Archetypes.LINE_STRIPS_3D;
  }

  /** Creates a line strip for each array, which holds the x, y and z of one point after another. */
  public static LineStrips3D of(float[]... strips) {
    return new LineStrips3D().set("strips", strips);
  }

  /** Like {@link #of(float[]...)}. The numbers are stored as floats. */
  public static LineStrips3D of(double[]... strips) {
    return new LineStrips3D().set("strips", strips);
  }
}
