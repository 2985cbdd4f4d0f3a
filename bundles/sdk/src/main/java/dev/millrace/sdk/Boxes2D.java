package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Rectangles. */
public final class Boxes2D extends LabelledMarks<Boxes2D> {

  /** With no field set, for changing only some. */
  public Boxes2D() {}

  @Override
  Archetype archetype() {
    return Archetypes.BOXES_2D;
  }

  public static Boxes2D ofHalfSizes(float... xy) {
    return new Boxes2D().set("half_sizes", xy);
  }

  public static Boxes2D ofHalfSizes(double... xy) {
    return new Boxes2D().set("half_sizes", xy);
  }

  public Boxes2D centers(double... xy) {
    return set("centers", xy);
  }

  /** A higher one is drawn on top. */
  public Boxes2D drawOrder(double order) {
    return one("draw_order", order);
  }
}
