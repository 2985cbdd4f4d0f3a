package dev.millrace.itests.tentimes;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GrowthTest {
  private static final Cost START = new Cost(1, 1, 200);

  @Test
  void costsInProportionToTheJobPass() {
    Growth growth = new Growth(START, new Cost(2, 2, 230), new Cost(11, 900, 500));
    assertThat(growth.timeRatio()).isEqualTo(10);
    assertThat(growth.memoryRatio()).isEqualTo(10);
    assertThat(growth.faults()).isEmpty();
  }

  @Test
  void aSlowStartDoesNotHideQuadraticCosts() {
    assertThat(new Growth(START, new Cost(1.25, 2, 225), new Cost(26, 26, 2700)).faults())
        .containsExactly("processor time grows 100.0 times", "peak memory grows 100.0 times");
  }

  @Test
  void aUsualCostThatIsLostInNoiseStillSetsALimit() {
    Cost lost = new Cost(0.9, 1, 199);
    assertThat(new Growth(START, lost, new Cost(2, 2, 250)).faults()).isEmpty();
    assertThat(new Growth(START, lost, new Cost(6, 6, 250)).faults())
        .containsExactly("processor time grows 20.0 times");
  }
}
