package dev.millrace.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import org.junit.jupiter.api.Test;

class AxisTest {
  @Test
  void aClockIsPlottedInSecondsAndAMissingEndIsOpen() {
    Axis axis = Axis.of(Timeline.timestamp("time"), "1970-01-01T00:00:01.5Z", null);
    assertThat(axis.range()).isEqualTo(new TimeRange(1_500_000_000, Long.MAX_VALUE));
    assertThat(axis.number(axis.range().min())).isEqualTo(1.5);
    assertThat(Axis.of(Timeline.sequence("frame"), null, "7").number(7)).isEqualTo(7);
  }
}
