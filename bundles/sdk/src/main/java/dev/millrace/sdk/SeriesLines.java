package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/**
 * How the viewer draws an entity's {@link Scalars} as lines. A field that takes several values
 * takes one for each series. It is usually logged with {@link Recording#logStatic}.
 */
public final class SeriesLines extends Typed<SeriesLines> {
  /** How the viewer combines values that fall within one pixel of a plot. */
  public enum Aggregation implements Coded {
    OFF(1),
    AVERAGE(2),
    MAX(3),
    MIN(4),
    MIN_MAX(5),
    MIN_MAX_AVERAGE(6);

    private final int code;

    Aggregation(int code) {
      this.code = code;
    }

    @Override
    public int code() {
      return code;
    }
  }

  /** How the viewer draws the line from one value to the next. */
  public enum Interpolation implements Coded {
    LINEAR(1),
    STEP_AFTER(2),
    STEP_BEFORE(3),
    STEP_MID(4);

    private final int code;

    Interpolation(int code) {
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
  public SeriesLines() {}

  @Override
  Archetype archetype() {
    return Archetypes.SERIES_LINES;
  }

  /** Sets the colour of each series, as {@code 0xRRGGBBAA}. */
  public SeriesLines colors(int... rgba) {
    return set("colors", rgba);
  }

  /** Sets the width of each series' line, in points on the screen. */
  public SeriesLines widths(double... points) {
    return set("widths", points);
  }

  /** Sets the name of each series in the legend. */
  public SeriesLines names(String... names) {
    return set("names", names);
  }

  public SeriesLines visibleSeries(boolean... visible) {
    return set("visible_series", visible);
  }

  public SeriesLines aggregationPolicy(Aggregation policy) {
    return one("aggregation_policy", policy);
  }

  public SeriesLines interpolationMode(Interpolation mode) {
    return one("interpolation_mode", mode);
  }
}
