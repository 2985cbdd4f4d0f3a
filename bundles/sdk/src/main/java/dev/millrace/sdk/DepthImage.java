package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import java.util.List;

/**
 * Distances, row by row from the top. Beneath a {@link Pinhole} the viewer shows them as points.
 */
public final class DepthImage extends Layer<DepthImage> {
  /** The colours of the distances. */
  public enum Colormap implements Coded {
    GRAYSCALE(1),
    INFERNO(2),
    MAGMA(3),
    PLASMA(4),
    TURBO(5),
    VIRIDIS(6),
    CYAN_TO_YELLOW(7),
    SPECTRAL(8),
    TWILIGHT(9);

    private final int code;

    Colormap(int code) {
      this.code = code;
    }

    @Override
    public int code() {
      return code;
    }
  }

  /** With no field set, for changing only some. */
  public DepthImage() {}

  @Override
  Archetype archetype() {
    return Archetypes.DEPTH_IMAGE;
  }

  /** Of sixteen unsigned bits. */
  public static DepthImage of(int width, int height, short[] depths) {
    return new DepthImage().pixels(width, height, null, Image.Channel.U16, depths);
  }

  public static DepthImage of(int width, int height, float[] depths) {
    return new DepthImage().pixels(width, height, null, Image.Channel.F32, depths);
  }

  /** How many of its units make a metre. */
  public DepthImage meter(double units) {
    return one("meter", units);
  }

  public DepthImage colormap(Colormap colors) {
    return one("colormap", colors);
  }

  public DepthImage depthRange(double min, double max) {
    return one("depth_range", List.of(min, max));
  }

  public DepthImage pointFillRatio(double ratio) {
    return one("point_fill_ratio", ratio);
  }
}
