package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import java.util.stream.IntStream;

/** Boxes in space. */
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

  /** With no field set, for changing only some. */
  public Boxes3D() {}

  @Override
  Archetype archetype() {
    return Archetypes.BOXES_3D;
  }

  public static Boxes3D ofHalfSizes(float... xyz) {
    return new Boxes3D().set("half_sizes", xyz);
  }

  public static Boxes3D ofHalfSizes(double... xyz) {
    return new Boxes3D().set("half_sizes", xyz);
  }

  public Boxes3D centers(double... xyz) {
    return set("centers", xyz);
  }

  public Boxes3D quaternions(double... xyzw) {
    return set("quaternions", xyzw);
  }

  /** For each box, an axis and an angle in radians: four numbers. */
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
