package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Arrows in 3D space. */
public final class Arrows3D extends LabelledMarks<Arrows3D> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public Arrows3D() {}

  @Override
  Archetype archetype() {
    return Archetypes.ARROWS_3D;
  }

  /** Creates an arrow for each three numbers, which are the x, y and z of its vector. */
  public static Arrows3D of(float... xyz) {
    return new Arrows3D().set("vectors", xyz);
  }

  /** Like {@link #of(float...)}. The numbers are stored as floats. */
  public static Arrows3D of(double... xyz) {
    return new Arrows3D().set("vectors", xyz);
  }

  /** Sets the point where each arrow starts, as x, y and z. */
  public Arrows3D origins(double... xyz) {
    return set("origins", xyz);
  }
}
