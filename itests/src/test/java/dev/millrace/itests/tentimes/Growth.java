package dev.millrace.itests.tentimes;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One feature's costs at three sizes, and the verdict on them. The trivial size gives the fixed
 * cost of starting, which is subtracted first because it would hide any growth. Work in proportion
 * to the job then has a ratio of 10, and quadratic work a ratio of 100.
 */
public record Growth(Cost trivial, Cost usual, Cost large) {
  public static final int FACTOR = 10;

  /** The margin above {@link #FACTOR} is for noise, and for sorting, which takes n log n. */
  private static final int LARGEST_RATIO = 15;

  // Differences below these are noise, and dividing by them would give any ratio at all.
  private static final double LEAST_SECONDS = 0.2;
  private static final double LEAST_MEGABYTES = 20;
  private static final int START_NOISE_PERCENT = 25;

  public static final String HEADER =
      """
      | Feature | What grows | Sizes | Processor, s | Ratio | Wall, s | Peak, MB | Ratio |
      |---|---|---|---|---|---|---|---|""";

  public static final String LEGEND =
      String.format(
          Locale.ROOT,
          "Costs are at a trivial size, the usual size, and ten times that. A ratio compares the last"
              + " two after subtracting the first,%nand counts the usual cost as at least %.0f MB,"
              + " %.1f s, and %d%% of the trivial time. A ratio above %d fails.",
          LEAST_MEGABYTES,
          LEAST_SECONDS,
          START_NOISE_PERCENT,
          LARGEST_RATIO);

  double timeRatio() {
    double least = Math.max(LEAST_SECONDS, trivial.cpuSeconds() * START_NOISE_PERCENT / 100);
    return ratio(trivial.cpuSeconds(), usual.cpuSeconds(), large.cpuSeconds(), least);
  }

  double memoryRatio() {
    return ratio(
        trivial.peakMegabytes(), usual.peakMegabytes(), large.peakMegabytes(), LEAST_MEGABYTES);
  }

  private static double ratio(double trivial, double usual, double large, double least) {
    return Math.max(0, large - trivial) / Math.max(least, usual - trivial);
  }

  /** Empty if neither cost grows faster than the job. */
  public List<String> faults() {
    List<String> faults = new ArrayList<>();
    if (timeRatio() > LARGEST_RATIO) {
      faults.add(String.format(Locale.ROOT, "processor time grows %.1f times", timeRatio()));
    }
    if (memoryRatio() > LARGEST_RATIO) {
      faults.add(String.format(Locale.ROOT, "peak memory grows %.1f times", memoryRatio()));
    }
    return faults;
  }

  /** A line of the table that begins with {@link #HEADER}. */
  public String row(String feature, String grows, int usualSize) {
    return String.format(
        Locale.ROOT,
        "| %s | %s | %,d / %,d | %.1f / %.1f / %.1f | %.1f | %.1f / %.1f / %.1f | %.0f / %.0f / %.0f | %.1f |",
        feature,
        grows,
        usualSize,
        FACTOR * usualSize,
        trivial.cpuSeconds(),
        usual.cpuSeconds(),
        large.cpuSeconds(),
        timeRatio(),
        trivial.wallSeconds(),
        usual.wallSeconds(),
        large.wallSeconds(),
        trivial.peakMegabytes(),
        usual.peakMegabytes(),
        large.peakMegabytes(),
        memoryRatio());
  }
}
