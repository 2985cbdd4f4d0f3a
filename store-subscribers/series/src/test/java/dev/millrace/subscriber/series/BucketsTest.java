package dev.millrace.subscriber.series;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BucketsTest {
  @Test
  void everyTimeIsCountedInTheBucketThatSpansIt() {
    for (int seed = 0; seed < 20; seed++) {
      long[] times = new Random(seed).longs(500).map(time -> time >> 1).toArray();
      int shift = 3 * seed;
      Arrays.setAll(times, i -> times[i] >> shift);
      Buckets buckets = Buckets.counting(16);
      LongStream.of(times).forEach(time -> buckets.add(time, 1));

      assertThat(buckets.size()).isBetween(1, 16);
      assertThat(buckets.total()).isEqualTo(500);
      for (int i = 0; i < buckets.size(); i++) {
        assertThat(buckets.count(i))
            .as("seed %d", seed)
            .isEqualTo(LongStream.of(times).filter(buckets.span(i)::contains).count());
      }
    }
  }
}
