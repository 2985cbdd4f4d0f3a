package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Lines through points in space. */
public final class LineStrips3D extends LabelledMarks<LineStrips3D> {

  /** With no field set, for changing only some. */
  public LineStrips3D() {}

  @Override
  Archetype archetype() {
    return Archetypes.LINE_STRIPS_3D;
  }

  /** An array of points for each strip. */
  public static LineStrips3D of(float[]... strips) {
    return new LineStrips3D().set("strips", strips);
  }

  public static LineStrips3D of(double[]... strips) {
    return new LineStrips3D().set("strips", strips);
  }
}
