package dev.millrace.sdk;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields that all kinds of image share. */
public abstract class Layer<T extends Layer<T>> extends Typed<T> {
  /** How pixels are drawn when they are enlarged. */
  public enum Filter implements Coded {
    NEAREST(1),
    LINEAR(2),
    BICUBIC(3);

    private final int code;

    Filter(int code) {
      this.code = code;
    }

    @Override
    public int code() {
      return code;
    }
  }

  Layer() {}

  /** Sets the drawing order in a 2D view. An entity with a higher order is drawn on top. */
  public T drawOrder(double order) {
    return one("draw_order", order);
  }

  public T magnificationFilter(Filter filter) {
    return one("magnification_filter", filter);
  }

  /** Sets the buffer and the format, from an array of primitives. A depth image has no model. */
  final T pixels(
      int width,
      int height,
      Image.@Nullable Model model,
      Image.Channel channel,
      @Nullable Object values) {
    if (values != null && model == null && this instanceof Image) {
      return refuse("format", "the colour model is null");
    }
    return buffer(
        width,
        height,
        (model == null ? 1 : model.channels) * channel.bytes * Byte.SIZE,
        values == null ? null : PackedArrays.of(values),
        model == null
            ? Map.of("channel_datatype", channel.code())
            : Map.of("color_model", model.code(), "channel_datatype", channel.code()));
  }

  /**
   * Sets the buffer and the format, if the buffer has the right size.
   *
   * @param layout the fields of the format other than the width and the height
   */
  final T buffer(
      int width,
      int height,
      int bitsPerPixel,
      byte @Nullable [] bytes,
      Map<String, Integer> layout) {
    if (bytes == null) {
      return set("buffer", null);
    }
    long needed = (long) width * height * bitsPerPixel / Byte.SIZE;
    if (width < 0 || height < 0) {
      return refuse("buffer", width + " by " + height + " pixels is not a valid size");
    } else if (needed != bytes.length) {
      return refuse(
          "buffer",
          width
              + " by "
              + height
              + " pixels take "
              + needed
              + " bytes, and it was given "
              + bytes.length);
    }
    Map<String, Integer> format = new HashMap<>(layout);
    format.put("width", width);
    format.put("height", height);
    one("buffer", bytes);
    return one("format", format);
  }
}
