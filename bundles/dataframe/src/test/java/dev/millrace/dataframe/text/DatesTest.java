package dev.millrace.dataframe.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.table.TextHints;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  @ParameterizedTest
  @CsvSource({
    "01/02/2024, DAY_FIRST, 2024-02-01T00:00:00Z",
    "01/02/2024, MONTH_FIRST, 2024-01-02T00:00:00Z",
    "2024-02-13T10:30:00.5, DAY_FIRST, 2024-02-13T10:30:00.500Z",
    "13 Feb 2024 11:30 +01:00, MONTH_FIRST, 2024-02-13T10:30:00Z",
    "3/1/2024 12:00 AM, MONTH_FIRST, 2024-03-01T00:00:00Z",
    "2024/03/01/10:00:00.25, DAY_FIRST, 2024-03-01T10:00:00.250Z",
    "2024-03-01_10-00-05, DAY_FIRST, 2024-03-01T10:00:05Z",
    "20240301T100005Z, DAY_FIRST, 2024-03-01T10:00:05Z",
    "2024-03-01 10:00:05:250, DAY_FIRST, 2024-03-01T10:00:05.250Z",
    "2024-03-01T10:00-0530, DAY_FIRST, 2024-03-01T15:30:00Z",
    "Fri Mar  1 10:00:05 2024, DAY_FIRST, 2024-03-01T10:00:05Z",
    "'Monday, Sept 2nd, 2024 1:05 pm UTC', DAY_FIRST, 2024-09-02T13:05:00Z",
    "01-May-24, MONTH_FIRST, 2024-05-01T00:00:00Z",
    "31.12.69, DAY_FIRST, 1969-12-31T00:00:00Z",
    "31.12.68, DAY_FIRST, 2068-12-31T00:00:00Z"
  })
  void readsADateInTheGivenOrder(String text, TextHints.DateOrder order, Instant expected) {
    assertThat(Instant.EPOCH.plusNanos(Dates.parse(text, order))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "30/02/2024",
        "01/13/2024",
        "192.168.1.1",
        "yesterday",
        "1.2.10",
        "20240301",
        "2024-03-01 25:00",
        "Monday",
        "May 12345",
        ""
      })
  void refusesTextThatIsNoDate(String text) {
    assertThat(Dates.parse(text, TextHints.DateOrder.DAY_FIRST)).isEqualTo(Dates.NONE);
  }

  @ParameterizedTest
  @CsvSource({"25:00:00, PT25H", "01:30.5, PT1M30.5S", "-1 days +23:59:58.5, PT-1.5S"})
  void readsADuration(String text, Duration expected) {
    assertThat(Dates.parseDuration(text)).isEqualTo(expected.toNanos());
  }

  /** A date whose zone is overlooked would be shifted a second time by the user's time zone. */
  @ParameterizedTest
  @CsvSource({
    "2024-03-01T10:00:05Z, true",
    "2024-03-01T10:00:05z, true",
    "2024-03-01 10:00 utc, true",
    "2024-03-01T10:00-05:30, true",
    "2024-03-01T10:00:05+02, true",
    "20240301T100005-0500, true",
    "2024-03-01_10-00-05-0500, true",
    "3/1/2024 1:05 PM -05, true",
    "2024-03-01, false",
    "2024-03-01T10:00:05.25, false",
    "2024-03-01_10-00-05, false",
    "2024:03:01-10:00, false",
    "3/1/2024 1:05 PM, false"
  })
  void tellsWhetherADateHasAZone(String text, boolean expected) {
    assertThat(Dates.parse(text, TextHints.DateOrder.DAY_FIRST)).isNotEqualTo(Dates.NONE);
    assertThat(Dates.hasZone(text)).isEqualTo(expected);
  }
}
