package dev.millrace.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SettingNamesTest {
  @Test
  void onlySettingsAreRespelled() {
    assertThat(SettingNames.spelled("column '‹speed›' needs ‹index› or ‹all-rows›", "--"))
        .isEqualTo("column '‹speed›' needs --index or --all-rows");
  }
}
