package dev.millrace.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EnvironmentTest {
  private final List<String> problems = new ArrayList<>();

  private Environment with(String value) {
    return new Environment(Map.of("X", value), problems::add);
  }

  @Test
  void readsRerunsForms() {
    assertThat(with("0.05").nanos("X", 1)).isEqualTo(50_000_000);
    assertThat(with("inf").nanos("X", 1)).isEqualTo(Long.MAX_VALUE);
    assertThat(with("2 MiB").size("X", 1)).isEqualTo(2 << 20);
    assertThat(with("1.5kB").size("X", 1)).isEqualTo(1500);
    assertThat(with("18446744073709551615").size("X", 1)).isEqualTo(Long.MAX_VALUE);
    assertThat(with("0").flag("X", true)).isFalse();
    assertThat(with("").size("X", 7)).isEqualTo(7);
    assertThat(problems).isEmpty();
  }

  @Test
  void nonsenseIsReportedAndPassedOver() {
    assertThat(with("-1").nanos("X", 7)).isEqualTo(7);
    assertThat(problems).singleElement().asString().startsWith("X is '-1'");
  }
}
