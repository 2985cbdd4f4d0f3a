package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** A line of a log. */
public final class TextLog extends Typed<TextLog> {

  /** With no field set, for changing only some. */
  public TextLog() {}

  @Override
  Archetype archetype() {
    return Archetypes.TEXT_LOG;
  }

  public static TextLog of(String text) {
    return new TextLog().one("text", text);
  }

  /** The viewer knows TRACE, DEBUG, INFO, WARN, ERROR and CRITICAL. */
  public TextLog level(String level) {
    return one("level", level);
  }

  public TextLog color(int rgba) {
    return color("color", rgba);
  }
}
