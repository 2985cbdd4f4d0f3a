package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Points in a plane. */
public final class Points2D extends LabelledMarks<Points2D> {

  /** With no field set, for changing only some. */
  public Points2D() {}

  @Override
  Archetype archetype() {
    return Archetypes.POINTS_2D;
  }

  public static Points2D of(float... xy) {
    return new Points2D().set("positions", xy);
  }

  public static Points2D of(double... xy) {
    return new Points2D().set("positions", xy);
  }

  public Points2D keypointIds(int... ids) {
    return set("keypoint_ids", ids);
  }

  /** A higher one is drawn on top. */
  public Points2D drawOrder(double order) {
    return one("draw_order", order);
  }
}
