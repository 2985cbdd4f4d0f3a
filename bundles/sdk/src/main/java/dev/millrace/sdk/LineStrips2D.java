package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Lines through points in a plane. */
public final class LineStrips2D extends LabelledMarks<LineStrips2D> {

  /** With no field set, for changing only some. */
  public LineStrips2D() {}

  @Override
  Archetype archetype() {
    return Archetypes.LINE_STRIPS_2D;
  }

  /** An array of points for each strip. */
  public static LineStrips2D of(float[]... strips) {
    return new LineStrips2D().set("strips", strips);
  }

  public static LineStrips2D of(double[]... strips) {
    return new LineStrips2D().set("strips", strips);
  }

  /** A higher one is drawn on top. */
  public LineStrips2D drawOrder(double order) {
    return one("draw_order", order);
  }
}
