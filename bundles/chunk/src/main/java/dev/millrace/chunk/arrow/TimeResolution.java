package dev.millrace.chunk.arrow;

/** The unit of an Arrow time, timestamp or duration. */
public enum TimeResolution {
  SECOND("s", 0),
  MILLISECOND("ms", 3),
  MICROSECOND("us", 6),
  NANOSECOND("ns", 9);

  private final String symbol;
  private final int decimals;

  TimeResolution(String symbol, int decimals) {
    this.symbol = symbol;
    this.decimals = decimals;
  }

  /** The digits after the point when a value is written in seconds. */
  public int decimals() {
    return decimals;
  }

  @Override
  public String toString() {
    return symbol;
  }
}
