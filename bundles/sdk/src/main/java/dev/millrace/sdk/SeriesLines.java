package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** How an entity's {@link Scalars} are drawn, with a value per series. It is usually static. */
public final class SeriesLines extends Typed<SeriesLines> {
  /** What stands for several values in one pixel. */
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

  /** How two values are joined. */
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

  /** With no field set, for changing only some. */
  public SeriesLines() {}

  @Override
  Archetype archetype() {
    return Archetypes.SERIES_LINES;
  }

  public SeriesLines colors(int... rgba) {
    return set("colors", rgba);
  }

  public SeriesLines widths(double... points) {
    return set("widths", points);
  }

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
