package dev.millrace.itests.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.StoreId;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Data directories as a killed hub left them: format 1 from release 0.1.0, and format 2 from
 * release 0.2.0, which went on with the same data. Their files must never be written anew.
 */
class JournalFormatIT {
  @TempDir Path folder;

  private static String query(Object source) {
    return Run.millrace(
            "query",
            source,
            "--recording",
            "arm",
            "--index",
            "frame",
            "--contents",
            "/arm/**",
            "--fill-latest-at",
            "--format",
            "jsonl")
        .ok();
  }

  private Path copyOf(String format) {
    Path data = folder.resolve("data");
    Run.of("cp", "-r", "journal/" + format, data).ok();
    return data;
  }

  @ParameterizedTest
  @CsvSource({"format-1, 1", "format-2, 2"})
  void isReadAndServedWhole(String format, int recordings) throws Exception {
    Path data = copyOf(format);
    String expected = Files.readString(Path.of("journal/format-1.jsonl"));
    assertThat(query(data)).isEqualTo(expected);
    try (HubProcess hub = new HubProcess(data, "--no-console")) {
      assertThat(hub.client().stores())
          .hasSize(recordings)
          .filteredOn(store -> store.id().equals(StoreId.recording("fixture", "arm")))
          .singleElement()
          .satisfies(store -> assertThat(store.horizon()).containsKey("frame"));
      assertThat(query(hub.url)).isEqualTo(expected);
      assertThat(Run.millrace("query", hub.url, "--table", "parts", "--format", "csv").ok().lines())
          .containsExactly("part,count", "bolt,12");
      assertThat(hub.stop()).isZero();
    }
    Run.millrace("verify", data).ok();
    assertThat(query(data)).isEqualTo(expected);
  }

  /** The recording "gone" and the entity /leg/load were dropped. The tag is in the open segment. */
  @Test
  void format2KeepsDropsAndTags() throws Exception {
    try (HubProcess hub = new HubProcess(copyOf("format-2"), "--no-console")) {
      assertThat(hub.client().stores())
          .extracting(store -> store.id().toString())
          .containsExactlyInAnyOrder("fixture/arm", "leg/leg");
      String tagged =
          Run.millrace("query", hub.url, "--property=robot=r2", "--index=frame", "--format=csv")
              .ok();
      assertThat(tagged.lines())
          .containsExactly(
              "application_id,recording_id,frame,/leg/angle:Scalars:scalars",
              "leg,leg,1,0.5",
              "leg,leg,2,1.5");
    }
  }
}
