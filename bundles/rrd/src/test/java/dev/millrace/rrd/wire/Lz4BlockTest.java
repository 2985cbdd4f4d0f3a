package dev.millrace.rrd.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.fixtures.Recordings;
import java.io.ByteArrayOutputStream;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Lz4BlockTest {
  @Test
  void runsOfZerosBetweenOtherBytesUnpackAsTheyWereWritten() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      Lz4Block block = new Lz4Block(1 << 20);
      ByteArrayOutputStream expected = new ByteArrayOutputStream();
      for (int step = random.nextInt(6); step >= 0; step--) {
        byte[] bytes = new byte[1 + random.nextInt(random.nextBoolean() ? 40 : 100_000)];
        if (random.nextBoolean()) {
          block.writeZeros(bytes.length);
        } else {
          random.nextBytes(bytes);
          block.write(bytes);
        }
        expected.writeBytes(bytes);
      }
      byte[] packed = Recordings.concat(block.finish().toArray(new byte[0][]));
      assertThat(
              new Payload(Payload.LZ4, block.plainBytes(), packed, 0, packed.length)
                  .unpack(new byte[expected.size()]))
          .isEqualTo(expected.toByteArray());
    }
  }
}
