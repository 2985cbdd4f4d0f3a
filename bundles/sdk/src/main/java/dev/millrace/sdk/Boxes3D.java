package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import java.util.stream.IntStream;

/** Boxes in 3D space. */
public final class Boxes3D extends LabelledMarks<Boxes3D> {
  /** How a box is drawn. */
  public enum Fill implements Coded {
    MAJOR_WIREFRAME(1),
    DENSE_WIREFRAME(2),
    SOLID(3),
    TRANSPARENT_FILL_MAJOR_WIREFRAME(4);

    private final int code;

    Fill(int code) {
      this.code = code;
    }

    @Override
    public int code() {
      return code;
    }
  }

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public Boxes3D() {}

  @Override
  Archetype archetype() {
    return Archetypes.BOXES_3D;
  }

  /** Creates a box for each three numbers, which are half its size along x, y and z. */
  public static Boxes3D ofHalfSizes(float... xyz) {
    return new Boxes3D().set("half_sizes", xyz);
  }

  /** Like {@link #ofHalfSizes(float...)}. The numbers are stored as floats. */
  public static Boxes3D ofHalfSizes(double... xyz) {
    return new Boxes3D().set("half_sizes", xyz);
  }

  /** Sets the centre of each box, as x, y and z. */
  public Boxes3D centers(double... xyz) {
    return set("centers", xyz);
  }

  /** Rotates each box by a quaternion, given as x, y, z and w. */
  public Boxes3D quaternions(double... xyzw) {
    return set("quaternions", xyzw);
  }

  /**
   * Rotates each box around an axis. Give four numbers per box: the x, y and z of the axis, and the
   * angle in radians.
   */
  public Boxes3D rotationAxisAngles(double... numbers) {
    return numbers == null || numbers.length % 4 != 0
        ? refuse("rotation_axis_angles", "it takes 4 numbers for each instance")
        : set(
            "rotation_axis_angles",
            IntStream.range(0, numbers.length / 4)
                .mapToObj(
                    i ->
                        rotation(
                            numbers[4 * i],
                            numbers[4 * i + 1],
                            numbers[4 * i + 2],
                            numbers[4 * i + 3]))
                .toList());
  }

  public Boxes3D fillMode(Fill mode) {
    return one("fill_mode", mode);
  }
}
