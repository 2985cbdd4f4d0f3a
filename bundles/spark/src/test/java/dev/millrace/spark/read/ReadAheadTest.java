package dev.millrace.spark.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadAheadTest {
  /** Larger than the blocks that are kept, and no multiple of a block. */
  private static final byte[] FILE = new byte[60_000_000];

  static {
    new Random(1).nextBytes(FILE);
  }

  private long requests;
  private long fetched;
  private final ReadAhead file =
      new ReadAhead(
          FILE.length,
          (position, target, at, length) -> {
            requests++;
            fetched += length;
            System.arraycopy(FILE, (int) position, target, at, length);
          });

  private void check(int position, int length) throws IOException {
    byte[] bytes = new byte[length];
    for (int done = 0; done < length; ) {
      done += file.read(position + done, bytes, done, length - done);
    }
    assertThat(Arrays.mismatch(bytes, 0, length, FILE, position, position + length)).isEqualTo(-1);
  }

  @Test
  void readsAnywhereGiveTheFilesBytes() throws IOException {
    Random random = new Random(2);
    for (int i = 0; i < 1000; i++) {
      int length = 1 + random.nextInt(1 << random.nextInt(22));
      check(random.nextInt(FILE.length - length), length);
    }
    check(FILE.length - 1, 1);
    assertThat(file.read(FILE.length - 3, new byte[10], 0, 10)).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10, 100})
  void entitiesThatAreReadInTurnAreFetchedAboutOnce(int entities) throws IOException {
    int share = FILE.length / entities;
    for (int at = 0; at < share; at += 2000) {
      for (int entity = 0; entity < entities; entity++) {
        check(entity * share + at, 2000);
      }
    }
    assertThat(fetched).isLessThan(FILE.length * 13L / 10);
    assertThat(requests).isLessThan(100 + 15L * entities);
  }

  @Test
  void skippedChunksAreNotFetched() throws IOException {
    for (int at = 0; at < FILE.length; at += 1_000_000) {
      check(at, 100_000);
    }
    assertThat(fetched).isLessThan(FILE.length * 14L / 100);
    assertThat(requests).isEqualTo(60);
  }
}
