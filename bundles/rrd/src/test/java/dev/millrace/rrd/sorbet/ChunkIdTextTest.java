package dev.millrace.rrd.sorbet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.chunk.ChunkId;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class ChunkIdTextTest {
  @Test
  void everyByteInEveryPlaceIsReadAsTheJdkReadsIt() {
    for (int place = 0; place < 32; place++) {
      for (int value = 0; value < 256; value++) {
        byte[] text = "0123456789abcdefFEDCBA9876543210".getBytes(UTF_8);
        text[place] = (byte) value;
        String digits = new String(text, UTF_8);
        assertThat(ChunkIdText.parse(text, 0, 32))
            .isEqualTo(
                HexFormat.isHexDigit(value)
                    ? new ChunkId(
                        HexFormat.fromHexDigitsToLong(digits, 0, 16),
                        HexFormat.fromHexDigitsToLong(digits, 16, 32))
                    : null);
      }
    }
  }

  @Test
  void leadingZerosMayBeLeftOut() {
    assertThat(ChunkIdText.parse("chunk_1f".getBytes(UTF_8), 0, 8)).isEqualTo(new ChunkId(0, 31));
    assertThat(ChunkIdText.parse(new byte[0], 0, 0)).isNull();
  }
}
