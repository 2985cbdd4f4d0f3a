package dev.millrace.internal.inputs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.Timeline;
import dev.millrace.fixtures.Recordings;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecordingMergeTest {
  private static final StoreId TARGET = StoreId.recording("fleet", "all");
  private final RecordingMerge merge = new RecordingMerge(TARGET, List.of());

  @Test
  void rowsMoveToTheOneRecording() {
    assertThat(merge.move(Recordings.scalar("/a", 1), "a.rrd").store()).isEqualTo(TARGET);
    assertThat(merge.timelines()).containsExactly(Recordings.FRAME);
  }

  @Test
  void timelinesOfOneNameAndTwoTypesAreRefused() {
    merge.move(Recordings.scalar("/a", 1), "a.rrd");
    Message other =
        Recordings.in(
            StoreId.recording("tests", "two"),
            Recordings.add(
                "/a",
                Row.builder()
                    .at(Timeline.timestamp("frame"), 1)
                    .with(Recordings.VALUE, 1.0)
                    .build()));
    assertThatThrownBy(() -> merge.move(other, "b.rrd"))
        .hasMessageContainingAll("b.rrd", "'frame'");
  }
}
