package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Points in a plane. */
public final class Points2D extends LabelledMarks<Points2D> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public Points2D() {}

  @Override
  Archetype archetype() {
    return Archetypes.POINTS_2D;
  }

  /** Creates a point for each two numbers, which are its x and y. */
  public static Points2D of(float... xy) {
    return new Points2D().set("positions", xy);
  }

  /** Like {@link #of(float...)}. The numbers are stored as floats. */
  public static Points2D of(double... xy) {
    return new Points2D().set("positions", xy);
  }

  /** Sets which keypoint of its class each point is, such as a joint of a skeleton. */
  public Points2D keypointIds(int... ids) {
    return set("keypoint_ids", ids);
  }

  /** Sets the drawing order in a 2D view. An entity with a higher order is drawn on top. */
  public Points2D drawOrder(double order) {
    return one("draw_order", order);
  }
}
