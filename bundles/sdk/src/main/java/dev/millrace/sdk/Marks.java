package dev.millrace.sdk;

/**
 * The fields that points, line strips, arrows and boxes share. A mark is one point, strip, arrow or
 * box. If a field has fewer values than there are marks, its last value applies to the rest, so one
 * colour is enough for all.
 */
public abstract class Marks<T extends Marks<T>> extends Typed<T> {
  Marks() {}

  /**
   * Sets the radius of each mark, in the scene's units. A negative radius is in points on the
   * screen, and so does not change with the zoom.
   */
  public T radii(double... radii) {
    return set("radii", radii);
  }

  /** Sets the colour of each mark, as {@code 0xRRGGBBAA}. */
  public T colors(int... rgba) {
    return set("colors", rgba);
  }

  /**
   * Sets the class of each mark, from 0 to 65535. The viewer looks up a class's colour and label in
   * an annotation context.
   */
  public T classIds(int... ids) {
    return set("class_ids", ids);
  }
}
