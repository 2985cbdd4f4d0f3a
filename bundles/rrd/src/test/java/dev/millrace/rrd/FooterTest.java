package dev.millrace.rrd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.fixtures.Recordings;
import dev.millrace.rrd.wire.Framing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files whose footer is left out or cannot be found. */
class FooterTest {
  @TempDir Path folder;

  @Test
  void aWriterThatOmitsTheFooterMayFinishWithoutAnyMessage() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RrdWriter writer = new RrdWriter(out);
    writer.omitFooter();
    writer.finish();
    assertThat(Rrds.load(out.toByteArray()).stores()).isEmpty();
  }

  @Test
  void aTrailerWithANegativeLengthCountsAsNoFooter() throws IOException {
    byte[] bytes = Rrds.write(List.of(Recordings.scalar("/x", 1)));
    try (ByteSource file = ByteSource.of(Files.write(folder.resolve("sound.rrd"), bytes))) {
      assertThat(RrdFile.storesInFooter(file)).containsExactly(Recordings.STORE);
    }
    Bytes.putLong(bytes, bytes.length - Framing.TRAILER_BYTES + Long.BYTES, -5);
    try (ByteSource file = ByteSource.of(Files.write(folder.resolve("damaged.rrd"), bytes))) {
      assertThat(RrdFile.storesInFooter(file)).isEmpty();
      assertThat(RrdFile.footerBytes(file)).isEqualTo(Long.MAX_VALUE);
    }
  }
}
