package dev.millrace.sdk;

import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Numbers that the viewer plots over time. */
public final class Scalars extends Typed<Scalars> {
  private static final ComponentSpec[] ONLY = {Archetypes.SCALARS.field("scalars")};

  private Scalars(double value) {
    super(ONLY, value);
  }

  /** With no field set, for changing only some. */
  public Scalars() {}

  @Override
  Archetype archetype() {
    return Archetypes.SCALARS;
  }

  public static Scalars of(double value) {
    return new Scalars(value);
  }

  /** Several series at once, or for {@link Recording#sendColumns} a value per row. */
  public static Scalars of(double... values) {
    return new Scalars().set("scalars", values);
  }
}
