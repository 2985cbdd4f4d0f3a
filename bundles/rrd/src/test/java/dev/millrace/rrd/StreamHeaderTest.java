package dev.millrace.rrd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.rrd.RrdVerifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the twelve bytes at the start of a stream decide, and what they must not. */
class StreamHeaderTest {
  private static final List<Message> MESSAGES =
      LongStream.range(0, 4).<Message>mapToObj(frame -> Recordings.scalar("/x", frame)).toList();

  @TempDir Path folder;

  private final List<InputException> damage = new ArrayList<>();
  private final List<InputException> warnings = new ArrayList<>();

  private List<Message> read(byte[] bytes) {
    List<Message> messages = new ArrayList<>();
    new RrdReader(Rrds.stream(bytes), warnings::add)
        .drainTo(
            new MessageBatch.Sink() {
              @Override
              public void accept(Message message) {
                messages.add(message);
              }

              @Override
              public void refuse(InputException problem) {
                damage.add(problem);
              }
            });
    return messages;
  }

  /** A file of Rerun's own SDK, as another release would label it. */
  private static byte[] loggedBy(int minor, int patch) throws IOException {
    byte[] bytes = Files.readAllBytes(Rrds.fixture("clears"));
    bytes[5] = (byte) minor;
    bytes[6] = (byte) patch;
    return bytes;
  }

  private static byte[] withoutFooter(byte[] bytes) {
    return Arrays.copyOf(bytes, (int) Bytes.getLong(bytes, bytes.length - 32) - 16);
  }

  private static byte[] rewritten(byte[] bytes) throws IOException {
    return Rrds.export(Rrds.load(bytes).stores(), ChunkLimits.DEFAULT);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
  void aDamagedByteLosesNoMessage(int at) throws IOException {
    List<String> expected = Recordings.cells(MESSAGES);
    byte[] sound = Rrds.write(MESSAGES);
    for (int flip : new int[] {0x01, 0x02, 0x03, 0x10, 0x1F, 0x80, 0xFF}) {
      byte[] bytes = sound.clone();
      bytes[at] ^= (byte) flip;
      damage.clear();
      assertThat(Recordings.cells(read(bytes))).isEqualTo(expected);
      assertThat(damage).hasSizeLessThan(2).allMatch(problem -> problem.lostBytes() == 12);
      assertThat(at < 4 || at > 9 ? damage.size() : 1).isOne();
      assertThat(Recordings.cells(read(Recordings.concat(sound, bytes)))).hasSize(8);
      DamagePolicy skip = DamagePolicy.skip(damage::add);
      try (ByteSource file = ByteSource.of(Files.write(folder.resolve("damaged.rrd"), bytes))) {
        assertThat(Recordings.cells(RrdFile.scan(file, skip, warnings::add).stores().get(0)))
            .isEqualTo(expected);
        RrdFile.stores(file, skip)
            .ifPresent(listed -> assertThat(Recordings.cells(listed.get(0))).isEqualTo(expected));
      }
      assertThat(warnings).isEmpty();
    }
  }

  @Test
  void zerosOverTheHeaderAndTheFirstMessagesLoseOnlyThose() throws IOException {
    byte[] bytes = Rrds.write(MESSAGES);
    Arrays.fill(bytes, 0, 200, (byte) 0);
    assertThat(Recordings.cells(read(bytes))).isEqualTo(Recordings.cells(MESSAGES.subList(1, 4)));
    assertThat(damage).singleElement().asString().contains("at byte 0", "header is damaged");
    assertThatThrownBy(() -> Rrds.load(bytes)).hasMessageContaining("header is damaged");
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 36, 37, 60})
  void aCompleteFileOfANewerRerunGetsNoWarningWithOrWithoutItsFooter(int minor) throws IOException {
    byte[] whole = loggedBy(minor, 0);
    byte[] footerless = withoutFooter(whole);
    assertThat(Recordings.cells(read(footerless)))
        .isEqualTo(Recordings.cells(read(whole)))
        .isNotEmpty();
    read(Recordings.concat(footerless, footerless));
    RrdVerifier.verify(Rrds.stream(footerless), true, damage::add);
    assertThat(warnings).isEmpty();
    assertThat(damage).isEmpty();

    read(Arrays.copyOf(footerless, footerless.length - 1));
    read(Recordings.concat(footerless, new byte[16]));
    assertThat(warnings).hasSize(2).allMatch(warning -> warning.getMessage().contains("truncated"));
  }

  @Test
  void aMessageThatCannotBeReadIsReportedWithTheNewerVersion() throws IOException {
    byte[] bytes = loggedBy(60, 0);
    bytes[12] = 9;
    read(bytes);
    assertThat(damage)
        .singleElement()
        .asString()
        .contains("unknown kind of message 9", "Rerun 0.60.0");
  }

  @ParameterizedTest
  @ValueSource(ints = {24, 31, 36})
  void rewritingKeepsTheVersionOfTheSdkAndACutIsStillNoticed(int minor) throws IOException {
    byte[] original = loggedBy(minor, 2);
    byte[] twice = rewritten(rewritten(original));
    assertThat(Arrays.copyOf(twice, 8)).isEqualTo(Arrays.copyOf(original, 8));
    try (ByteSource file = ByteSource.of(Files.write(folder.resolve("listed.rrd"), original))) {
      assertThat(Rrds.export(RrdFile.stores(file).orElseThrow(), ChunkLimits.DEFAULT))
          .startsWith(Arrays.copyOf(original, 8));
    }
    read(withoutFooter(twice));
    assertThat(warnings).singleElement().asString().contains("truncated");
  }

  @Test
  void eachRecordingOfAMergedFileKeepsItsOwnVersion() throws IOException {
    byte[] merged = rewritten(Recordings.concat(Rrds.write(MESSAGES), loggedBy(36, 2)));
    assertThat(Rrds.load(merged).stores())
        .extracting(store -> Rrds.export(List.of(store), ChunkLimits.DEFAULT)[5])
        .containsExactly((byte) 31, (byte) 36);
  }
}
