package dev.millrace.sdk;

/** What images have in common. */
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

  /** A higher one is drawn on top. */
  public T drawOrder(double order) {
    return one("draw_order", order);
  }

  public T magnificationFilter(Filter filter) {
    return one("magnification_filter", filter);
  }
}
