package dev.millrace.sdk;

/**
 * What points, lines, arrows and boxes have in common. Where there are fewer values than marks, the
 * last one repeats.
 */
public abstract class Marks<T extends Marks<T>> extends Typed<T> {
  Marks() {}

  /** In the scene's units; a negative one is in points of the screen. */
  public T radii(double... radii) {
    return set("radii", radii);
  }

  public T colors(int... rgba) {
    return set("colors", rgba);
  }

  public T classIds(int... ids) {
    return set("class_ids", ids);
  }
}
