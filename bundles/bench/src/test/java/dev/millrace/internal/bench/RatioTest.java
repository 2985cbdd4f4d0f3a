package dev.millrace.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RatioTest {
  private static final double[] DRIFT = {1, 8, 2, 16, 1, 4, 32, 2, 1};

  private static Ratio of(double... ratios) {
    return Ratio.of(
        IntStream.range(0, ratios.length).mapToDouble(i -> ratios[i] * DRIFT[i]).toArray(), DRIFT);
  }

  @Test
  void nineRoundsMayHaveOneOutlierOnEachSide() {
    Ratio ratio = of(1.5, 0.5, 1.25, 1.5, 9, 1.75, 1.5, 1.5, 1.5);
    assertThat(ratio).isEqualTo(new Ratio(1.5, 1.25, 1.75));
    assertThat(ratio.isNoise()).isFalse();
  }

  @Test
  void aRangeAroundOneIsNoise() {
    assertThat(of(1.5, 0.5, 0.75, 1.5, 9, 1.75, 1.5, 1.5, 1.5).isNoise()).isTrue();
  }

  @Test
  void aVerdictNeedsSixRounds() {
    assertThat(of(2, 2, 2, 2, 2).isNoise()).isTrue();
    assertThat(of(2, 3, 4, 5, 6, 7)).isEqualTo(new Ratio(4.5, 2, 7));
  }
}
