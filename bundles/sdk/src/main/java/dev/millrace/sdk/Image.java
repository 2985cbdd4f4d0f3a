package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import java.util.Map;

/** An image, row by row from the top. */
public final class Image extends Layer<Image> {
  /** The channels of a pixel. */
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

  /** The numbers in a channel. */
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

  /** The layouts of cameras and video decoders. */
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

  /** With no field set, for changing only some. */
  public Image() {}

  @Override
  Archetype archetype() {
    return Archetypes.IMAGE;
  }

  /** An unsigned byte per channel. */
  public static Image of(int width, int height, Model model, byte[] pixels) {
    return of(width, height, model, Channel.U8, pixels);
  }

  /** Sixteen unsigned bits per channel. */
  public static Image of(int width, int height, Model model, short[] pixels) {
    return new Image().pixels(width, height, model, Channel.U16, pixels);
  }

  public static Image of(int width, int height, Model model, float[] pixels) {
    return new Image().pixels(width, height, model, Channel.F32, pixels);
  }

  /** Any channels, as little-endian bytes. */
  public static Image of(int width, int height, Model model, Channel channel, byte[] bytes) {
    return new Image().pixels(width, height, model, channel, bytes);
  }

  public static Image of(int width, int height, PixelFormat format, byte[] bytes) {
    return new Image()
        .buffer(width, height, format.bits, bytes, Map.of("pixel_format", format.code()));
  }

  public Image opacity(double share) {
    return one("opacity", share);
  }
}
