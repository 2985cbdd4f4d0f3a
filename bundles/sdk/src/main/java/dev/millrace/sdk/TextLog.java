package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** A line of a log. */
public final class TextLog extends Typed<TextLog> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public TextLog() {}

  @Override
  Archetype archetype() {
    return Archetypes.TEXT_LOG;
  }

  public static TextLog of(String text) {
    return new TextLog().one("text", text);
  }

  /** Sets the severity. The viewer knows TRACE, DEBUG, INFO, WARN, ERROR and CRITICAL. */
  public TextLog level(String level) {
    return one("level", level);
  }

  /** Sets the colour of the line, as {@code 0xRRGGBBAA}. */
  public TextLog color(int rgba) {
    return color("color", rgba);
  }
}
