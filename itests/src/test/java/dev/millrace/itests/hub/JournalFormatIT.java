package dev.millrace.itests.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A data directory as release 0.1.0 left it when it was killed. Its files must never be written
 * anew.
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

  @Test
  void format1IsReadAndServedWhole() throws Exception {
    Path data = folder.resolve("data");
    Run.of("cp", "-r", "journal/format-1", data).ok();
    String expected = Files.readString(Path.of("journal/format-1.jsonl"));
    assertThat(query(data)).isEqualTo(expected);
    try (HubProcess hub = new HubProcess(data, "--no-console")) {
      assertThat(hub.client().stores())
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
}
