package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import java.util.List;

/**
 * An image whose pixels are distances, given row by row from the top. If it is logged beneath a
 * {@link Pinhole}, the viewer also shows it as a point cloud.
 */
public final class DepthImage extends Layer<DepthImage> {
  /** How the viewer turns distances into colours. */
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

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public DepthImage() {}

  @Override
  Archetype archetype() {
    return Archetypes.DEPTH_IMAGE;
  }

  /** Creates an image of 16-bit distances, which are read as unsigned. */
  public static DepthImage of(int width, int height, short[] depths) {
    return new DepthImage().pixels(width, height, null, Image.Channel.U16, depths);
  }

  /** Creates an image of 32-bit floating-point distances. */
  public static DepthImage of(int width, int height, float[] depths) {
    return new DepthImage().pixels(width, height, null, Image.Channel.F32, depths);
  }

  /** Sets the pixel value that stands for one metre, such as 1000 for millimetres. */
  public DepthImage meter(double units) {
    return one("meter", units);
  }

  public DepthImage colormap(Colormap colors) {
    return one("colormap", colors);
  }

  /** Sets the pixel values that the two ends of the colour map stand for. */
  public DepthImage depthRange(double min, double max) {
    return one("depth_range", List.of(min, max));
  }

  /** Scales the points of the point cloud. At 1, neighbouring points just touch. */
  public DepthImage pointFillRatio(double ratio) {
    return one("point_fill_ratio", ratio);
  }
}
