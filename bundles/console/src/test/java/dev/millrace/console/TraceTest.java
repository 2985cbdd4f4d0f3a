package dev.millrace.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.chunk.TimeRange;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TraceTest {
  @Test
  void everyPointWasLoggedAndTheExtremesAreAmongThem() {
    Random random = new Random(1);
    for (TimeRange range :
        List.of(
            TimeRange.ALL, new TimeRange(-5, 5), new TimeRange(1L << 60, (1L << 60) + 100_000))) {
      Trace trace = new Trace(range);
      Set<String> logged = new HashSet<>();
      DoubleSummaryStatistics all = new DoubleSummaryStatistics();
      for (int i = 0; i < 20_000; i++) {
        long time =
            i == 0 ? range.max() : i == 1 ? range.min() : random.nextLong(range.min(), range.max());
        double value = random.nextGaussian();
        trace.add(time, value);
        all.accept(value);
        logged.add(time + " " + value);
      }
      ScalarsView.Line line = trace.toLine("");
      assertThat(List.of(line.count(), line.min(), line.max()))
          .containsExactly(all.getCount(), all.getMin(), all.getMax());
      assertThat(line.times().stream().map(Long::valueOf).toList())
          .isSorted()
          .hasSizeLessThanOrEqualTo(4 * Axis.BUCKETS)
          .startsWith(range.min())
          .endsWith(range.max());
      assertThat(IntStream.range(0, line.times().size()))
          .allMatch(i -> logged.contains(line.times().get(i) + " " + line.values().get(i)));
    }
  }

  @Test
  void nanIsAGapAndNoValue() {
    Trace trace = new Trace(new TimeRange(0, 2));
    trace.add(0, 1);
    trace.add(1, Double.NaN);
    trace.add(2, 3);
    assertThat(trace.toLine("a"))
        .isEqualTo(
            new ScalarsView.Line(
                "a", 2, 1, 3, 1, List.of("0", "1", "2"), List.of(1.0, Double.NaN, 3.0)));
  }

  @Test
  void sortedRowsAndPartsGiveWhatSingleValuesGive() {
    Random random = new Random(2);
    long[] times = LongStream.range(0, 30_000).toArray();
    double[] values =
        random.doubles(times.length).map(value -> value < 0.001 ? Double.NaN : value).toArray();
    Trace singly = new Trace(new TimeRange(0, times.length));
    Trace first = new Trace(new TimeRange(0, times.length));
    Trace second = new Trace(new TimeRange(0, times.length));
    IntStream.range(0, times.length).forEach(row -> singly.add(row, values[row]));
    first.addSorted(times, values, 12_345);
    second.addSorted(
        Arrays.copyOfRange(times, 12_345, times.length),
        Arrays.copyOfRange(values, 12_345, times.length),
        times.length - 12_345);
    first.addAll(second);
    assertThat(first.toLine("")).isEqualTo(singly.toLine(""));
  }
}
