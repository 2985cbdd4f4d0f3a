package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** A text that the viewer shows in a view of its own. */
public final class TextDocument extends Typed<TextDocument> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public TextDocument() {}

  @Override
  Archetype archetype() {
    return Archetypes.TEXT_DOCUMENT;
  }

  public static TextDocument of(String text) {
    return new TextDocument().one("text", text);
  }

  /** Sets the format of the text: {@code text/plain} or {@code text/markdown}. */
  public TextDocument mediaType(String type) {
    return one("media_type", type);
  }
}
