package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Arrows in space. */
public final class Arrows3D extends LabelledMarks<Arrows3D> {

  /** With no field set, for changing only some. */
  public Arrows3D() {}

  @Override
  Archetype archetype() {
    return Archetypes.ARROWS_3D;
  }

  public static Arrows3D of(float... xyz) {
    return new Arrows3D().set("vectors", xyz);
  }

  public static Arrows3D of(double... xyz) {
    return new Arrows3D().set("vectors", xyz);
  }

  public Arrows3D origins(double... xyz) {
    return set("origins", xyz);
  }
}
