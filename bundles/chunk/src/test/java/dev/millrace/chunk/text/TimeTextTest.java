package dev.millrace.chunk.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeTextTest {
  @ParameterizedTest
  @CsvSource({
    "SEQUENCE, 120, 120",
    "SEQUENCE, #-3, -3",
    "SEQUENCE, 1_000, 1000",
    "DURATION, 120, 120000000000",
    "DURATION, 1.5s, 1500000000",
    "DURATION, -250 ms, -250000000",
    "DURATION, 1m30s, 90000000000",
    "TIMESTAMP, 1970-01-02, 86400000000000",
    "TIMESTAMP, 1970-01-01 00:01, 60000000000",
    "TIMESTAMP, 1970-01-01T01:00:00.5+01:00, 500000000",
    "TIMESTAMP, 1.7e9, 1700000000000000000",
    "TIMESTAMP, 1700000000001ms, 1700000000001000000",
    "TIMESTAMP, 1700000000000000001, 1700000000000000001"
  })
  void readsTimesAsPeopleWriteThem(TimeType type, String text, long time) {
    assertThat(TimeText.parse(type, text)).isEqualTo(time);
  }

  @ParameterizedTest
  @CsvSource({
    "SEQUENCE, 1.5",
    "SEQUENCE, 3s",
    "DURATION, ''",
    "DURATION, 2024-01-01",
    "DURATION, 1e99",
    "TIMESTAMP, 2024-02-30",
    "TIMESTAMP, 01/02/2024",
    "TIMESTAMP, 1700000000000"
  })
  void guessesNothing(TimeType type, String text) {
    assertThatThrownBy(() -> TimeText.parse(type, text))
        .isInstanceOf(MalformedDataException.class)
        .hasMessageContaining("give");
  }

  @Test
  void readsBackWhatItWrites() {
    for (long time :
        LongStream.concat(LongStream.of(0, -1, Long.MAX_VALUE), new Random(4).longs(300))
            .toArray()) {
      for (TimeType type : TimeType.values()) {
        assertThat(TimeText.parse(type, TimeText.format(type, time))).isEqualTo(time);
      }
    }
  }
}
