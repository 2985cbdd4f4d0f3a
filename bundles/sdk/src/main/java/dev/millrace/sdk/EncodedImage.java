package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** An image as the bytes of its file. */
public final class EncodedImage extends Layer<EncodedImage> {

  /** With no field set, for changing only some. */
  public EncodedImage() {}

  @Override
  Archetype archetype() {
    return Archetypes.ENCODED_IMAGE;
  }

  /** The type is {@code image/jpeg} or {@code image/png}. */
  public static EncodedImage of(byte[] file, String mediaType) {
    return new EncodedImage().one("blob", file).one("media_type", mediaType);
  }

  public EncodedImage opacity(double share) {
    return one("opacity", share);
  }
}
