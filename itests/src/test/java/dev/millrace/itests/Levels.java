package dev.millrace.itests;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The means of some measurements over each fifth of a run. For one thread. */
final class Levels {
  static final int FIFTHS = 5;
  private static final double MARGIN = 1.15;

  private final Map<String, double[]> sums = new LinkedHashMap<>();
  private final Map<String, int[]> counts = new LinkedHashMap<>();

  void add(int fifth, String name, double value) {
    sums.computeIfAbsent(name, unused -> new double[FIFTHS])[fifth] += value;
    counts.computeIfAbsent(name, unused -> new int[FIFTHS])[fifth]++;
  }

  private double mean(String name, int fifth) {
    return sums.get(name)[fifth] / counts.get(name)[fifth];
  }

  /** Compares the last fifth with the second, since memory and disk fill during the first. */
  List<String> rising() {
    return sums.keySet().stream()
        .filter(name -> !(mean(name, FIFTHS - 1) <= MARGIN * mean(name, 1)))
        .toList();
  }

  /** The rows of a Markdown table. */
  @Override
  public String toString() {
    return sums.keySet().stream()
        .map(
            name ->
                IntStream.range(0, FIFTHS)
                    .mapToObj(fifth -> "%,.0f".formatted(mean(name, fifth)))
                    .collect(Collectors.joining(" | ", "| " + name + " | ", " |")))
        .collect(Collectors.joining("\n"));
  }
}
