package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** A text with a view of its own. */
public final class TextDocument extends Typed<TextDocument> {

  /** With no field set, for changing only some. */
  public TextDocument() {}

  @Override
  Archetype archetype() {
    return Archetypes.TEXT_DOCUMENT;
  }

  public static TextDocument of(String text) {
    return new TextDocument().one("text", text);
  }

  /** {@code text/plain} or {@code text/markdown}. */
  public TextDocument mediaType(String type) {
    return one("media_type", type);
  }
}
