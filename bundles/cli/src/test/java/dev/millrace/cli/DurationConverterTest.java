package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationConverterTest {
  @ParameterizedTest
  @CsvSource({
    "90s,90,90s",
    "90m,5400,90min",
    "1h 30min,5400,90min",
    "1.5d,129600,36h",
    "2w,1209600,14d",
    "0.5 w1h,306000,85h",
    "1y,31536000,365d"
  })
  void everyUnitIsReadAndWritten(String text, long seconds, String written) {
    Duration time = new DurationConverter().convert(text);
    assertThat(time).hasSeconds(seconds);
    assertThat(DurationConverter.text(time)).isEqualTo(written);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "30", "1e3", "1M", "1mo", "1h30", "-1d", "0s", "0.5s", "999y"})
  void whatCouldBeMisreadIsRefused(String text) {
    assertThatThrownBy(() -> new DurationConverter().convert(text))
        .hasMessageContainingAll("'" + text + "'", "with its unit");
  }
}
