package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/**
 * Ends an entity's values. From the time of this row on, the viewer and latest-at queries no longer
 * show the earlier values. Nothing is deleted.
 */
public final class Clear extends Typed<Clear> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public Clear() {}

  @Override
  Archetype archetype() {
    return Archetypes.CLEAR;
  }

  /** Clears only the entity that it is logged to. */
  public static Clear flat() {
    return new Clear().one("is_recursive", false);
  }

  /** Clears the entity that it is logged to, and all entities beneath that. */
  public static Clear recursive() {
    return new Clear().one("is_recursive", true);
  }
}
