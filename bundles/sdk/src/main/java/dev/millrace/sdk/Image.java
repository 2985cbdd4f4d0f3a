package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import java.util.Map;

/** An uncompressed image. Its pixels are given row by row from the top, without padding. */
public final class Image extends Layer<Image> {
  /** The channels of a pixel, in their order. {@code L} is a single channel of grey. */
  public enum Model implements Coded {
    L(1, 1),
    RGB(2, 3),
    RGBA(3, 4),
    BGR(4, 3),
    BGRA(5, 4);

    private final int code;
    final int channels;

    Model(int code, int channels) {
      this.code = code;
      this.channels = channels;
    }

    @Override
    public int code() {
      return code;
    }
  }

  /** The type of a channel's values: unsigned, signed or floating-point, and the number of bits. */
  public enum Channel implements Coded {
    U8(6, 1),
    I8(7, 1),
    U16(8, 2),
    I16(9, 2),
    U32(10, 4),
    I32(11, 4),
    U64(12, 8),
    I64(13, 8),
    F16(33, 2),
    F32(34, 4),
    F64(35, 8);

    private final int code;
    final int bytes;

    Channel(int code, int bytes) {
      this.code = code;
      this.bytes = bytes;
    }

    @Override
    public int code() {
      return code;
    }
  }

  /** The YUV layouts that cameras and video decoders produce. */
  public enum PixelFormat implements Coded {
    NV12(26, 12),
    YUY2(27, 16),
    Y8_LIMITED_RANGE(41, 8),
    Y8_FULL_RANGE(30, 8),
    Y_U_V12_LIMITED_RANGE(20, 12),
    Y_U_V12_FULL_RANGE(44, 12),
    Y_U_V16_LIMITED_RANGE(49, 16),
    Y_U_V16_FULL_RANGE(50, 16),
    Y_U_V24_LIMITED_RANGE(39, 24),
    Y_U_V24_FULL_RANGE(40, 24);

    private final int code;
    private final int bits;

    PixelFormat(int code, int bits) {
      this.code = code;
      this.bits = bits;
    }

    @Override
    public int code() {
      return code;
    }
  }

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public Image() {}

  @Override
  Archetype archetype() {
    return Archetypes.IMAGE;
  }

  /** Creates an image with one unsigned byte per channel. */
  public static Image of(int width, int height, Model model, byte[] pixels) {
    return of(width, height, model, Channel.U8, pixels);
  }

  /** Creates an image with 16 bits per channel, which are read as unsigned. */
  public static Image of(int width, int height, Model model, short[] pixels) {
    return new Image().pixels(width, height, model, Channel.U16, pixels);
  }

  /** Creates an image with one float per channel. */
  public static Image of(int width, int height, Model model, float[] pixels) {
    return new Image().pixels(width, height, model, Channel.F32, pixels);
  }

  /** Creates an image with any type of channel, from the little-endian bytes of its values. */
  public static Image of(int width, int height, Model model, Channel channel, byte[] bytes) {
    return new Image().pixels(width, height, model, channel, bytes);
  }

  /** Creates an image from a frame in a YUV layout. */
  public static Image of(int width, int height, PixelFormat format, byte[] bytes) {
    return new Image()
        .buffer(width, height, format.bits, bytes, Map.of("pixel_format", format.code()));
  }

  /** Sets the opacity, from 0 for invisible to 1 for opaque. */
  public Image opacity(double share) {
    return one("opacity", share);
  }
}
