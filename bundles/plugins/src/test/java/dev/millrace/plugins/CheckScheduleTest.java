package dev.millrace.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CheckScheduleTest {
  private final CheckSchedule schedule = new CheckSchedule();

  private List<Integer> checkedAmong(int polls) {
    return IntStream.rangeClosed(1, polls).filter(poll -> schedule.poll()).boxed().toList();
  }

  @Test
  void checksThinOutUntilSomethingChanges() {
    assertThat(checkedAmong(100)).containsExactly(1, 2, 4, 8, 16, 32, 64);
    assertThat(checkedAmong(20)).isEmpty();
    schedule.changed();
    assertThat(checkedAmong(5)).containsExactly(1, 2, 4);
  }
}
