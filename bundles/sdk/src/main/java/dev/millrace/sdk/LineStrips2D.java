package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Lines through points in a plane. */
public final class LineStrips2D extends LabelledMarks<LineStrips2D> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public LineStrips2D() {}

  @Override
  Archetype archetype() {
    return Archetypes.LINE_STRIPS_2D;
  }

  /** Creates a line strip for each array, which holds the x and y of one point after another. */
  public static LineStrips2D of(float[]... strips) {
    return new LineStrips2D().set("strips", strips);
  }

  /** Like {@link #of(float[]...)}. The numbers are stored as floats. */
  public static LineStrips2D of(double[]... strips) {
    return new LineStrips2D().set("strips", strips);
  }

  /** Sets the drawing order in a 2D view. An entity with a higher order is drawn on top. */
  public LineStrips2D drawOrder(double order) {
    return one("draw_order", order);
  }
}
