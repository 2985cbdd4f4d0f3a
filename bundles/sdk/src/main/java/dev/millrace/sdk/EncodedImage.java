package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** A compressed image, given as the bytes of a JPEG or PNG file. */
public final class EncodedImage extends Layer<EncodedImage> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public EncodedImage() {}

  @Override
  Archetype archetype() {
    return Archetypes.ENCODED_IMAGE;
  }

  /**
   * Creates an image from the bytes of a file.
   *
   * @param mediaType {@code image/jpeg} or {@code image/png}
   */
  public static EncodedImage of(byte[] file, String mediaType) {
    return new EncodedImage().one("blob", file).one("media_type", mediaType);
  }

  /** Sets the opacity, from 0 for invisible to 1 for opaque. */
  public EncodedImage opacity(double share) {
    return one("opacity", share);
  }
}
