package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Rectangles in a plane, with sides parallel to the axes. */
public final class Boxes2D extends LabelledMarks<Boxes2D> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public Boxes2D() {}

  @Override
  Archetype archetype() {
    return Archetypes.BOXES_2D;
  }

  /** Creates a rectangle for each two numbers, which are half its width and half its height. */
  public static Boxes2D ofHalfSizes(float... xy) {
    return new Boxes2D().set("half_sizes", xy);
  }

  /** Like {@link #ofHalfSizes(float...)}. The numbers are stored as floats. */
  public static Boxes2D ofHalfSizes(double... xy) {
    return new Boxes2D().set("half_sizes", xy);
  }

  /** Sets the centre of each rectangle, as x and y. */
  public Boxes2D centers(double... xy) {
    return set("centers", xy);
  }

  /** Sets the drawing order in a 2D view. An entity with a higher order is drawn on top. */
  public Boxes2D drawOrder(double order) {
    return one("draw_order", order);
  }
}
