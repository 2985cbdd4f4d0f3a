package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Hides what an entity had before this time. */
public final class Clear extends Typed<Clear> {

  /** With no field set, for changing only some. */
  public Clear() {}

  @Override
  Archetype archetype() {
    return Archetypes.CLEAR;
  }

  public static Clear flat() {
    return new Clear().one("is_recursive", false);
  }

  /** And what all beneath it had. */
  public static Clear recursive() {
    return new Clear().one("is_recursive", true);
  }
}
