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

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public Scalars() {}

  @Override
  Archetype archetype() {
    return Archetypes.SCALARS;
  }

  /** One value of one series. */
  public static Scalars of(double value) {
    return new Scalars(value);
  }

  /**
   * One value for each of several series of the entity. In {@link Recording#sendColumns}, these are
   * by default the values of one series, one per row.
   */
  public static Scalars of(double... values) {
    return new Scalars().set("scalars", values);
  }
}
